import { isObject, numberAt, stringAt } from '../base/json.ts';
import { readObjectIfAny } from '../files/read.ts';
import { drop, dropped } from '../home/drop-box.ts';
import { projectKey, sessionKey } from '../home/records.ts';
import type { Project } from '../task/place.ts';
import { identityOf, type Task } from '../task/task.ts';
import { isOnTask, isStintOn, lastOnTask } from './own-task.ts';
import { type Extent, loadSession, type Session } from './record.ts';
import { isFolderOf } from './whereabouts.ts';

// Which sessions a session continues by taking up their recap, and how much of each.

const MAX_CHAIN = 40;

/** One session of a chain. With no `until`, all of it counts. */
export interface Link extends Extent {
  session: Session;
}

/** A neighbour's work, which the agent went there to fetch, is no part of this project's. */
const countsIn = (project: Project, { askedIn }: Extent = {}): boolean => !askedIn || isFolderOf(askedIn, project);

/** What a session continues in this project, oldest first. */
export const linksBefore = (project: Project, { chain }: Session): Link[] =>
  (chain.continues ?? []).flatMap((id) => {
    const session = countsIn(project, chain.extents?.[id]) && loadSession(`${id}`, project.root);
    return session ? { ...chain.extents?.[id], session } : [];
  });

export const linksThrough = (project: Project, session: Session): Link[] => [
  ...linksBefore(project, session),
  { session },
];

/** A link that is no part of the chain's own work. */
export const isAllBeside = ({ besideFrom }: Extent = {}): boolean => besideFrom === 0;

/** Notes that the user has asked for these links, on this task or on none. */
export const askedOn = (links: Link[], task: Task | undefined): Link[] =>
  links.map((link) => ({ ...link, askedFor: task && { id: task.id, identity: identityOf(task) } }));

/** The links that may be read unasked. One of another harness counts only for the work that it was asked for. */
export const openTo = ({ harness }: Session, links: Link[], task: Task | undefined): Link[] =>
  links.filter(({ session, askedFor }) => {
    if (session.harness === harness) return true;
    if (askedFor) return !!task && isStintOn(askedFor, task);
    // With no task, what was asked for is the work that it did last.
    return !task || isOnTask(session, task) || !lastOnTask(session, task);
  });

/** Adds to a chain what another has beyond it, as work done beside it. The chain keeps its own last link. */
export function withLinksBeside(own: Link[], others: Link[]): Link[] {
  const end = ({ until = Infinity }: Link): number => until;
  const extended = own.map((link) => {
    const longer = others.find((other) => other.session.id === link.session.id && end(other) > end(link));
    return longer ? { ...longer, besideFrom: link.besideFrom ?? link.until } : link;
  });
  const added = others.filter((other) => !own.some(({ session }) => session.id === other.session.id));
  return extended.toSpliced(-1, 0, ...added.map((link) => ({ ...link, besideFrom: 0 })));
}

function extentsOf(links: Link[]): Map<string, Extent> {
  const now = Date.now();
  return new Map(links.map(({ session, until = now, ...rest }) => [session.id, { ...rest, until }]));
}

/** Adds to a session's chain. A long one keeps its first and latest. */
function extend({ id, chain }: Session, taken: Map<string, Extent>, askedAt: number | undefined): void {
  taken.delete(id);
  const ids = [...(chain.continues ?? []).filter((earlier) => !taken.has(earlier)), ...taken.keys()];
  const extentOf = (each: string): Extent => {
    const [known, added] = [chain.extents?.[each], taken.get(each)];
    // Asking again elsewhere does not tie the session's own earlier work to that folder.
    return known && added && !known.askedIn ? { ...added, askedIn: undefined } : (added ?? known ?? {});
  };
  const opening = ids.find((each) => !isAllBeside(extentOf(each)));
  chain.continues = ids.filter((each, position) => each === opening || position > ids.length - MAX_CHAIN);
  chain.extents = Object.fromEntries(chain.continues.map((each) => [each, extentOf(each)]));
  chain.offered = undefined;
  chain.askedAt = askedAt ?? chain.askedAt;
}

/** Continues these sessions as far as they have got now, beside any earlier ones. */
export function takeUp(session: Session, links: Link[], wasAsked: boolean): void {
  extend(session, extentsOf(links), wasAsked ? Date.now() : undefined);
}

/** What a visitor took up waits under its folder, and counts only if the session moves there. */
function takeUpFiles({ id, life }: Session): [next: string, ...others: string[]] {
  const ofVisit = `choices/continues.${projectKey(life.workFolder)}.${sessionKey(id)}`;
  return life.isVisitor ? [ofVisit] : [`choices/continues.${sessionKey(id)}`, ofVisit];
}

/** For `restore`, which may run in a sandbox that cannot write the session's record. */
export function announceTakeUp(project: Project, session: Session, links: Link[]): void {
  const { launchFolder = project.workFolder } = session.life;
  const askedIn = isFolderOf(launchFolder, project) ? undefined : project.workFolder;
  const taken = extentsOf(links.map((link) => ({ ...link, askedIn })));
  const saved = { continues: [...taken.keys()], extents: Object.fromEntries(taken), askedAt: Date.now() };
  try {
    drop(takeUpFiles(session)[0], JSON.stringify(saved));
  } catch {
    // With nowhere to write, the recap that was printed still stands.
  }
}

/** Takes over what the session's own `restore` has taken up. */
export function adoptTakeUp(project: Project, session: Session): void {
  const { chain } = session;
  for (const saved of takeUpFiles(session).flatMap(dropped).map(readObjectIfAny)) {
    const { continues, extents } = saved ?? {};
    const askedAt = numberAt(saved, 'askedAt') ?? 0;
    if (askedAt > (chain.askedAt ?? 0) && Array.isArray(continues) && isObject(extents))
      extend(session, new Map(continues.map((id) => [`${id}`, (extents[id] ?? {}) as Extent])), askedAt);
    // Earlier versions named only the chain's last session.
    const lastId = !chain.continues && stringAt(saved, 'id');
    const last = lastId && loadSession(lastId, project.root);
    if (last) takeUp(session, linksThrough(project, last), true);
  }
}
