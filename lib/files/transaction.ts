import { basename, dirname, join, posix } from 'node:path';
import fs from 'fs-extra';
import { errorCode, Refusal } from '../base/errors.ts';
import { inside, nearestExisting } from './boundary.ts';
import type { Document } from './document.ts';
import { isLockOrLeftover, withLocks } from './lock.ts';
import { MOVING, type Move, type MovePlan, PLAN_FILE, readMovePlan, waitingArrivals } from './move-plan.ts';
import { entriesOf } from './read.ts';
import { removeIfEmpty, replaceFiles, whyNotWritten } from './replace.ts';

// Moves tasks all or nothing. Whatever needs disk space is prepared in STAGING, which readers ignore. Renaming that
// folder to MOVING commits the change: from then on readers follow its plan, and any command may finish carrying it out.

export const STAGING = '.staging';
/** A spare copy, deleted just before its disk space is needed. */
const RESERVE = '.reserve';

/** Where a format keeps its transactions. */
export interface Area {
  /** Relative to the project. */
  folder: string;
  /** The folder whose lock a transaction holds. It is also the only one that a task may share with other things. */
  lockedFolder: string;
  isState(path: string): boolean;
}

/** Takes the lock of a folder, given relative to the project. */
type Lock = (folder: string) => void;

const copyTask = (from: string, to: string): void =>
  fs.copySync(from, to, { preserveTimestamps: true, filter: (path) => !isLockOrLeftover(basename(path)) });

function move(root: string, { from, to }: Move): void {
  const target = inside(root, join(root, to));
  fs.moveSync(join(root, from), target);
  // The lock under which a folder moved has moved with it.
  for (const { name } of entriesOf(target)) if (isLockOrLeftover(name)) fs.removeSync(join(target, name));
}

/** Without this, a power cut could take the copies after their originals have been deleted. */
function flush(folder: string): void {
  for (const entry of entriesOf(folder)) {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) flush(path);
    if (!entry.isFile()) continue;
    // Windows flushes only a file that is open for writing.
    const descriptor = fs.openSync(path, process.platform === 'win32' ? 'r+' : 'r');
    fs.fsyncSync(descriptor);
    fs.closeSync(descriptor);
  }
}

const isPresent = (path: string): boolean => !!fs.lstatSync(path, { throwIfNoEntry: false });

/** Does whatever is left of a committed plan, so it can be run again after a kill at any point. */
function carryOut(root: string, area: Area, plan: MovePlan, check = (step: Move) => step): void {
  const [moving, staging] = [join(root, area.folder, MOVING), join(root, area.folder, STAGING)];
  try {
    for (const step of plan.moves)
      if (isPresent(join(root, step.from)) && !isPresent(join(root, step.to))) move(root, check(step));
    fs.removeSync(join(moving, RESERVE));
    for (const step of waitingArrivals(root, plan)) {
      if (step.to !== area.lockedFolder) move(root, check(step));
      // Into a shared folder the files go one by one, so the whole task must stay behind for readers until the end.
      else
        for (const { name } of entriesOf(join(root, step.from)).filter((entry) => !isLockOrLeftover(entry.name))) {
          const { from, to } = check({ from: `${step.from}/${name}`, to: posix.join(step.to, name) });
          copyTask(join(root, from), join(root, to));
        }
    }
    fs.moveSync(moving, staging, { overwrite: true });
    fs.removeSync(staging);
  } catch (error) {
    throw new Refusal(
      `the change is recorded in ${moving}, but its files are not all in place: ${whyNotWritten(error)}. Nothing is lost. Mend that, and the next init, archive, reopen or migrate finishes it.`,
    );
  }
}

/** Collects the parts of one change. Paths are relative to the project. */
export class Transaction {
  private readonly plan: MovePlan = { leaving: [], moves: [], arrivals: [] };

  constructor(
    private readonly root: string,
    private readonly area: Area,
    /** Locks a task's folder until the transaction ends, so that no save goes into files that have been copied. */
    readonly lock: Lock,
  ) {}

  /** The task in `folder` is gone once this commits. `move` or `discard` says what becomes of its files. */
  leave(folder: string): void {
    this.plan.leaving.push(folder);
  }

  move(from: string, to: string): void {
    inside(this.root, join(this.root, from));
    this.plan.moves.push({ from, to });
  }

  /** Whether an earlier `move` puts something at or below `path`. */
  willMake(path: string): boolean {
    return this.plan.moves.some(({ to }) => `${to}/`.startsWith(`${path}/`));
  }

  discard(path: string): void {
    this.move(path, this.committed(`.discarded-${this.plan.moves.length}`));
  }

  /** Makes a file that does not exist yet, or that has been discarded. */
  create(path: string, content: Buffer | string): void {
    const name = `.file-${this.plan.moves.length}`;
    replaceFiles([{ path: this.staged(name), content }]);
    this.move(this.committed(name), path);
  }

  /** Returns the folder in which to prepare the task that will be at `to`. */
  arrive(name: string, to: string): string {
    fs.ensureDirSync(this.staged(name));
    this.plan.arrivals.push({ from: this.committed(name), to });
    return this.staged(name);
  }

  /** Moves a task, or its `parts`, by way of a copy. Returns the copy's folder, so that its files can be changed too. */
  relocate(name: string, task: Move, parts = [task]): string {
    const folder = this.arrive(name, task.to);
    this.leave(task.from);
    for (const { from, to } of parts) {
      copyTask(join(this.root, from), folder + to.slice(task.to.length));
      this.discard(from);
    }
    return folder;
  }

  /** Makes the change. */
  commit(): void {
    const { root, area, plan } = this;
    // What could stop the moves must show now, while stopping changes nothing.
    for (const { to } of [...plan.moves, ...plan.arrivals]) {
      const parent = to === area.lockedFolder ? to : dirname(to);
      if (to.startsWith(this.committed('')) || plan.moves.some((earlier) => earlier.to === parent)) continue;
      fs.ensureDirSync(inside(root, join(root, parent)));
      fs.accessSync(join(root, parent), fs.constants.W_OK);
    }
    const [only, ...others] = plan.moves;
    if (!others.length && !plan.arrivals.length) {
      // One rename is all or nothing by itself, and works on a full disk.
      if (only) move(root, only);
      return;
    }
    for (const { from, to } of plan.arrivals)
      if (to === area.lockedFolder) copyTask(this.staged(from.slice(this.committed('').length)), this.staged(RESERVE));
    fs.outputJsonSync(this.staged(PLAN_FILE), plan);
    flush(this.staged(''));
    fs.moveSync(this.staged(''), join(root, area.folder, MOVING));
    carryOut(root, area, plan);
  }

  private staged(name: string): string {
    return join(this.root, this.area.folder, STAGING, name);
  }

  private committed(name: string): string {
    return `${this.area.folder}/${MOVING}/${name}`;
  }
}

/** Writes into a folder that `Transaction.arrive` or `relocate` gave. */
export const writeStaged = (folder: string, documents: Document[], modifiedAt?: number): void =>
  replaceFiles(
    documents.map(({ file, bytes }) => ({ path: inside(folder, join(folder, file)), content: bytes, modifiedAt })),
  );

/** A plan that was found on disk may have come with a clone, and a link could lead its steps to `.git` or to code. */
function withinState(root: string, area: Area, step: Move): Move {
  const realRoot = fs.realpathSync.native(root);
  for (const path of [step.from, step.to]) {
    const isDirect = nearestExisting(dirname(join(root, path))) === dirname(join(realRoot, path));
    if (!isDirect || path === area.lockedFolder || !area.isState(path))
      throw new Refusal(`${path} is no part of the notes, or lies behind a link`);
  }
  return step;
}

/** Runs `work` under the area's lock, after finishing what a killed command had committed. */
const withArea = <Result>(root: string, area: Area, work: (lock: Lock) => Result): Result =>
  withLocks((lockPath) => {
    const lock: Lock = (folder) => lockPath(inside(root, join(root, folder)));
    lock(area.lockedFolder);
    const moving = join(root, area.folder, MOVING);
    if (isPresent(moving)) {
      const plan = readMovePlan(root, area.folder, area.isState);
      if (!plan)
        throw new Refusal(`${moving} holds no plan that can be followed. Take what you need from it, and delete it.`);
      // A session may be saving into a task that waits there.
      for (const { from } of waitingArrivals(root, plan)) lock(from);
      carryOut(root, area, plan, (step) => withinState(root, area, step));
    }
    return work(lock);
  });

export function finishInterrupted(root: string, area: Area): void {
  if (fs.existsSync(join(root, area.folder, MOVING))) withArea(root, area, () => {});
}

/** Runs `prepare` under the area's lock, and then makes the change that it describes. */
export function transact<Result>(root: string, area: Area, prepare: (transaction: Transaction) => Result): Result {
  const folder = inside(root, join(root, area.folder));
  const isNew = !isPresent(folder);
  try {
    fs.ensureDirSync(join(root, area.lockedFolder));
    return withArea(root, area, (lock) => {
      try {
        fs.removeSync(join(folder, STAGING));
        const transaction = new Transaction(root, area, lock);
        const result = prepare(transaction);
        transaction.commit();
        return result;
      } finally {
        fs.removeSync(join(folder, STAGING));
      }
    });
  } catch (error) {
    const cause = (error as Error).cause ?? error;
    if (!errorCode(cause)) throw error;
    throw new Refusal(`cannot write in ${folder}: ${whyNotWritten(cause)}. The notes are unchanged.`);
  } finally {
    // The hooks take this folder, even an empty one, as a sign that the project has notes.
    if (isNew) removeIfEmpty(folder);
  }
}
