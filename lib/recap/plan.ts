import { basename, dirname, join } from 'node:path';
import { Document } from '../files/document.ts';
import { Notes } from '../files/notes.ts';
import { pathWithin } from '../files/read.ts';
import { harnessNamed } from '../harness/index.ts';
import { itemsIn } from '../markdown/items.ts';
import { isTodo, todoFrom } from '../markdown/todos.ts';
import { showable } from '../markdown/withhold.ts';
import { projectFile } from '../project/project.ts';
import type { Project } from '../task/place.ts';
import { openTodos } from '../task/task.ts';
import type { Recap } from './recap.ts';

/** The plan that a session worked from, as its file stands now. Not yet redacted. */
export interface PlanInUse {
  /** An approved plan may have no file. */
  path?: string;
  isApproved: boolean;
  /** Its open items, where it is a checklist. */
  open?: string[];
  /** What it says, where it is no checklist and so does not tell how far the work has got. */
  outline?: string;
}

const MAX_FILES_TRIED = 8;
const MAX_PLAN_BYTES = 256 * 1024;
const MENTION = /[^\s"'`()<>[\]@,;，。：]{1,200}\.md\b/gi;

const SETS_ASIDE = /\b(?:ignore|not|never|abandon|obsolete|outdated|stale|delete|remove|forget|skip)|n't|不要|忽略/i;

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
  const document = new Notes(boundary, dirname(path)).open(basename(path));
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

/** The Markdown files that a message names, but not in a sentence that sets them aside. */
const filesNamedIn = (text: string): string[] =>
  text.includes('.md')
    ? text
        .slice(0, 2000)
        .split(/[.;!?]\s|[\n。]/)
        .flatMap((sentence) => (SETS_ASIDE.test(sentence.replace(MENTION, '')) ? [] : (sentence.match(MENTION) ?? [])))
    : [];

/** The plan that was approved or the checklist that was edited last. Failing both, the checklist that was last asked for. */
export function planInUse(project: Project, recap: Recap): PlanInUse | undefined {
  const top = project.worktree?.top ?? project.workFolder;
  const tried = new Set<string>();
  const checklistAt = (path: string): PlanInUse | undefined => {
    const file = /\.md$/i.test(path) && tried.size < MAX_FILES_TRIED && projectFile(project, path);
    if (!file || tried.has(file)) return undefined;
    tried.add(file);
    const document = read(top, join(top, file));
    const open = document && openItems(document);
    return open?.length ? { path: file, isApproved: false, open } : undefined;
  };
  for (const [session, events] of [...recap.events].reverse()) {
    for (const event of events.toReversed()) {
      if (event.kind === 'plan')
        return approvedPlan([top, harnessNamed(session.harness)?.home() ?? top], event.text, event.path);
      const edited = event.kind === 'edit' && checklistAt(event.path);
      if (edited) return edited;
    }
  }
  return recap.messages
    .toReversed()
    .flatMap(({ text }) => filesNamedIn(text))
    .map(checklistAt)
    .find(Boolean);
}
