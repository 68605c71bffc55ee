import { basename, dirname, join } from 'node:path';
import { Document } from '../files/document.ts';
import { pathWithin } from '../files/read.ts';
import { notesIn } from '../git/unmerged.ts';
import { harnessNamed } from '../harness/index.ts';
import { itemsIn } from '../markdown/items.ts';
import { isTodo, todoFrom } from '../markdown/todos.ts';
import { showable } from '../markdown/withhold.ts';
import { projectFile } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { openTodos } from '../task/task.ts';
import type { Message } from './messages.ts';
import { ownMessages, type Recap } from './recap.ts';

/** The plan that a session worked from, as its file stands now. Not yet redacted. */
export interface PlanInUse {
  /** An approved plan may have no file. */
  path?: string;
  isApproved: boolean;
  /** It has checkboxes, but so does a template, and nothing shows that the session worked from it. */
  isDoubtful?: boolean;
  /** Its open items, where it is a checklist. */
  open?: string[];
  /** What it says, where it is no checklist and so does not tell how far the work has got. */
  outline?: string;
}

const MAX_FILES_TRIED = 8;
const MAX_PLAN_BYTES = 256 * 1024;
const MENTION = /[^\s"'`()<>[\]@,;，。：]{1,200}\.md\b/gi;

const NEGATION = /\b(?:not|never|delete|remove)\b|n't|不要/i;
/** What stands before a file's name, or anywhere after it. */
const WITHDRAWS = {
  before: /(?:\b(?:ignore|forget|abandon|skip|(?:not|n't|never|stop) (?:us|follow)\w*)(?: \w+){0,3} [@`"']?|忽略 ?)$/i,
  after: /\b(?:obsolete|outdated|stale|abandoned|ignore it)\b/i,
};
const ASKS_TO_WORK =
  /\b(?:work|follow|implement|execute|do|go through|continue|start|finish|steps?|next)\b|按|执行|继续/i;
const PLAN_NAME = /plan|todo|task|steps|roadmap|progress|计划|任务/i;

/** Undefined for a file that is no checklist. */
function openItems(document: Document): string[] | undefined {
  if (!/\[[ xX~]\]/.test(document.raw)) return undefined;
  const items = itemsIn(document, { start: document.start, end: Math.min(document.end, MAX_PLAN_BYTES) });
  const todos = items.filter((item) => item.mark !== undefined && isTodo(item)).map((item) => todoFrom(document, item));
  return todos.length ? openTodos({ todos }).map(({ text }) => text) : undefined;
}

/** A long plan is known by its headings. */
function outlineOf(document: Document): string {
  const headings = document.headings.map(({ start, end }) => document.text(start, end).replace(/^[\s#]+/, ''));
  return document.end > 600 && headings.length > 2 ? headings.join('; ') : document.text(document.start, 4000);
}

function read(boundary: string, path: string): Document | undefined {
  const document = notesIn(boundary, dirname(path)).open(basename(path));
  return document && showable(document);
}

function approvedPlan(boundaries: string[], text = '', path = ''): PlanInUse | undefined {
  const boundary = path && boundaries.find((folder) => pathWithin(folder, path));
  const stored = boundary ? read(boundary, path) : undefined;
  const document = stored ?? new Document('', Buffer.from(text));
  const open = openItems(document);
  if (!document.end || open?.length === 0) return undefined;
  // Only a file can have been ticked since.
  return { isApproved: true, path: stored && path, ...(stored && open ? { open } : { outline: outlineOf(document) }) };
}

/** A Markdown file that the user named. */
interface Mention {
  path: string;
  at: number;
  how: 'named' | 'asked for' | 'withdrawn';
}

function filesNamedIn({ text, at }: Message): Mention[] {
  const sentences = text.includes('.md') ? text.slice(0, 2000).split(/[.;!?]\s|[\n。]/) : [];
  return sentences.flatMap((sentence) =>
    [...sentence.matchAll(MENTION)].flatMap(({ 0: path, index }): Mention | [] => {
      const [before, after] = [sentence.slice(0, index), sentence.slice(index + path.length).split('.md')[0] ?? ''];
      if (WITHDRAWS.before.test(before) || WITHDRAWS.after.test(after)) return { path, at, how: 'withdrawn' };
      return NEGATION.test(before) ? [] : { path, at, how: ASKS_TO_WORK.test(before) ? 'asked for' : 'named' };
    }),
  );
}

/**
 * The plan that was approved or the checklist that was edited last. Failing both, the checklist that was last asked for.
 * One that may be no plan comes after all others, and one that the user has withdrawn since does not count.
 */
export function planInUse(project: Project, recap: Recap): PlanInUse | undefined {
  const top = project.worktree?.top ?? project.workFolder;
  const named = ownMessages(recap).toReversed().flatMap(filesNamedIn);
  const tried = new Set<string>();
  let doubtful: PlanInUse | undefined;
  function checklistFrom({ path, at }: Pick<Mention, 'path' | 'at'>): PlanInUse | undefined {
    const file = /\.md$/i.test(path) && tried.size < MAX_FILES_TRIED && projectFile(project, path);
    if (!file || tried.has(file)) return undefined;
    tried.add(file);
    const mentions = named.filter((mention) => projectFile(project, mention.path) === file);
    if (mentions[0]?.how === 'withdrawn' && mentions[0].at >= at) return undefined;
    const document = read(top, join(top, file));
    const open = document && openItems(document);
    if (!open?.length) return undefined;
    const plan = { path: file, isApproved: false, open };
    const isBegun = /^[ \t]*[-*+] \[[xX~]\]/m.test(document?.raw ?? '');
    if (isBegun || PLAN_NAME.test(file) || mentions.some(({ how }) => how === 'asked for')) return plan;
    doubtful ??= { ...plan, isDoubtful: true };
    return undefined;
  }
  for (const [session, events] of [...recap.events].reverse()) {
    for (const event of events.toReversed()) {
      if (event.kind === 'plan')
        return approvedPlan([top, harnessNamed(session.harness)?.home() ?? top], event.text, event.path);
      const edited = event.kind === 'edit' && checklistFrom(event);
      if (edited) return edited;
    }
  }
  return named.map(checklistFrom).find(Boolean) ?? doubtful;
}
