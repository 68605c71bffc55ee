import { join, posix } from 'node:path';
import { entriesOf } from '../../files/read.ts';
import type { Format, TaskPlace } from '../../task/place.ts';

export const HANDOFFS = 'thoughts/shared/handoffs';
export const DEFAULT_STREAM = 'general';

/** Continuous-Claude keeps one running ledger a stream here. Its first versions kept them in the project's root. */
const RUNNING_LEDGERS = 'thoughts/ledgers';
const RUNNING_PREFIX = 'CONTINUITY_';

/** A file that is kept up to date, where a handoff is written once. */
export const isRunning = (file: string): boolean => file === 'current.md' || file.includes(RUNNING_PREFIX);

const isLedgerName = (name: string): boolean =>
  !/^\.|^\D*template/i.test(name) && /\.ya?ml$|(?:\d{4}-\d\d-\d\d|^current|^task-\d|handoff|ledger).*\.md$/i.test(name);

const filesIn = (folder: string): string[] =>
  entriesOf(folder)
    .filter((entry) => !entry.isDirectory())
    .map(({ name }) => name);

export const ledgersIn = (folder: string): string[] => filesIn(folder).filter(isLedgerName);

function runningLedgers(root: string, names: string[]): TaskPlace[] {
  const paths = [
    ...names.filter((name) => name.startsWith(`${RUNNING_PREFIX}CLAUDE`)),
    ...(names.includes('thoughts') ? filesIn(join(root, RUNNING_LEDGERS)) : []).map(
      (name) => `${RUNNING_LEDGERS}/${name}`,
    ),
  ];
  return paths.flatMap((id) => {
    const name = /^CONTINUITY_(?:[A-Z]+-)?(.+)\.md$/.exec(posix.basename(id))?.[1];
    return name ? [{ name, id, folder: join(root, id, '..'), owns: [id], files: [posix.basename(id)] }] : [];
  });
}

/** Each folder of ledgers is a task, with the running ledger of the same name. So are ledgers that were put in no stream. */
function findStreams(root: string, names: string[]): TaskPlace[] {
  if (!names.includes('thoughts')) return [];
  const running = runningLedgers(root, names);
  return entriesOf(join(root, HANDOFFS))
    .filter((entry) => !entry.isFile() && !/^\.|^archived?$/.test(entry.name))
    .map(({ name }) => ({ name, id: `${HANDOFFS}/${name}` }))
    .concat({ name: 'handoffs', id: HANDOFFS })
    .flatMap(({ name, id }) => {
      const files = ledgersIn(`${root}/${id}`);
      const own = running.filter((place) => place.name === name).map((place) => place.id);
      const beside = own.map((path) => posix.relative(`/${id}`, `/${path}`));
      return files.length
        ? [{ name, id, folder: `${root}/${id}`, owns: [HANDOFFS, ...own], files: [...files, ...beside] }]
        : [];
    });
}

/** Continuity ledgers: one handoff a session, in one folder a stream of work. */
export const ledger: Format = {
  name: 'ledger',
  markers: [HANDOFFS],
  mentions: [HANDOFFS],
  saveCommand: 'handoff --format ledger --done "…" --next "…"',
  find: findStreams,
};

/** A running ledger that has no stream: one Markdown file, which the agent edits. */
export const continuity: Format = {
  name: 'continuity',
  markers: [`${RUNNING_LEDGERS}/${RUNNING_PREFIX}*.md`, `${RUNNING_PREFIX}CLAUDE*.md`],
  mentions: [RUNNING_PREFIX],
  find(root, names) {
    const running = runningLedgers(root, names);
    const streams = running.length ? findStreams(root, names) : [];
    return running.filter(({ id }) => !streams.some(({ owns }) => owns.includes(id)));
  },
};
