import { shortHash } from '../base/hash.ts';
import type { Document, Span } from '../files/document.ts';
import type { Notes } from '../files/notes.ts';
import type { TaskPlace, TaskRef } from './place.ts';
import type { SavedState } from './saved-state.ts';

/** A place in a task's notes. `file` is relative to the task's folder. */
export interface Source {
  file: string;
  line: number;
}

/** Text as its file has it: not yet redacted. */
export interface Fact extends Source {
  text: string;
}

export interface Todo extends Fact {
  state: 'open' | 'doing' | 'blocked' | 'done' | 'dropped';
  /** The todo's own words, where `text` goes on with the notes that stand under it. */
  title?: string;
}

/** The part of a log that is worth showing: the first `pinned` facts are pinned, and the rest are the newest first. */
export interface Log {
  facts: Fact[];
  pinned: number;
  total: number;
}

export interface Defect extends Source {
  severity: 'error' | 'warning';
  message: string;
  fix: string;
}

/** The statuses that a command can set. */
export const STATUSES = ['active', 'paused', 'blocked', 'completed'] as const;
export type Status = (typeof STATUSES)[number] | 'cancelled' | 'unfilled' | 'unknown';

/** What only a full digest needs. */
export interface Details {
  blockers?: Fact[];
  questions?: Fact[];
  constraints?: Fact[];
  commands?: Fact[];
  /** The recorded command that checks the work. */
  test?: Fact;
  notes?: Fact[];
  warnings?: Fact[];
  /** The newest entries of a log that is kept apart from the steps, newest first. */
  latest?: Log;
  decisions?: Log;
  findings?: Log;
  progress?: Log;
  resources?: Log;
  problems?: Log;
}

export interface PassageView {
  /** Empty when it must not be shown. */
  text: string;
  status?: string;
  scope?: string;
  verified?: boolean;
}

export interface History {
  document: Document;
  /** The searchable parts of the file, in order. */
  passages: Span[];
  view(passage: Span): PassageView;
  /** Multiplies the search scores of this file's passages. */
  weight: number;
}

/** A solved problem that a failing command's output may show again. */
export interface KnownFix {
  signature: string;
  read(): (Fact & { id: string; scope: string }) | undefined;
}

/** What a format reader makes of a task's files. */
export interface Content extends SavedState {
  /** The file to edit by hand, and to point at for what is unknown. */
  mainFile: string;
  status: Status;
  goal?: Fact;
  phase?: Fact;
  next?: Fact;
  todos: Todo[];
  /** Its author logs the work apart from the steps. Words cannot always tell whether the steps were kept up. */
  mayLag?: boolean;
  /** With `bindingOnly`, it may leave out all but the pinned decisions and the constraints. */
  details(bindingOnly?: boolean): Details;
  /** With `errorsOnly`, it may skip the work that only warnings need. */
  check(errorsOnly?: boolean): Defect[];
  history(): History[];
  fixes?: { file: string; read(): KnownFix[] };
}

export type Reader = (place: TaskPlace & { root: string }, notes: Notes) => Content;

export interface Task extends TaskRef, Content {
  notes: Notes;
}

/** Stays the same while the task does. Where no save has recorded one, the goal stands in for it. */
export const identityOf = ({ checkpoint, goal }: Content): string =>
  checkpoint?.task ?? shortHash(goal?.text.slice(0, 200) ?? '');

/** Neither finished nor an empty template. */
export const isOpen = ({ status }: Pick<Content, 'status'>): boolean =>
  !['completed', 'cancelled', 'unfilled'].includes(status);

export const isFinished = (state: Todo['state']): boolean => state === 'done' || state === 'dropped';

export const openTodos = ({ todos }: Pick<Content, 'todos'>): Todo[] => todos.filter(({ state }) => !isFinished(state));

export const pointer = ({ file, line }: Source): string => `${file}:${line}`;

function defect(severity: Defect['severity']) {
  return ({ file, line }: Source, message: string, fix: string): Defect => ({ severity, file, line, message, fix });
}

export const error = defect('error');
export const warning = defect('warning');
