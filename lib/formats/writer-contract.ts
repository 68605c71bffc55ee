import type { SavePoint } from '../checkpoint/checkpoint.ts';
import type { Document } from '../files/document.ts';
import type { GitStatus } from '../git/status.ts';
import type { Project } from '../task/place.ts';
import type { Source, STATUSES, Task } from '../task/task.ts';

export interface PlanFile {
  /** Relative to the project. */
  path: string;
  status?: string;
}

/** Adds a record or, with an id, changes one. `fields` are keyed by the flags that set them. */
export interface RecordChange {
  id?: string;
  fields: Record<string, string | undefined>;
}

export interface RecordEdit extends Edit {
  id: string;
}

/** Pointers found in the notes, and the edit that would register them. */
export interface ResourceScan extends Edit {
  drafts: (Source & { id: string; type: string; pointer: string; heldCredential: boolean })[];
}

/** A flag's text, and the reason that was given for it. */
export interface Explained {
  text: string;
  reason?: string;
}

/** What one `save` asks for. */
export interface Changes {
  goal?: string;
  goalReason?: string;
  next?: string;
  phase?: string;
  status?: (typeof STATUSES)[number];
  todos: string[];
  /** Each names one open todo, or else is recorded as progress. */
  done: string[];
  /** Each names one open todo. */
  dropped: Explained[];
  /** Each names one decision, which this call's decisions replace. */
  superseded: Explained[];
  decisions: (Explained & { pinned: boolean })[];
  findings: string[];
  progress: string[];
  blockers: string[];
  /** Each names one blocker. */
  unblocked: string[];
  /** Only for a writer that `registersPlans`. */
  plans?: PlanFile[];
  /** Keep a copy of the previous snapshot. */
  archive: boolean;
}

/** When, by whom and at what state of the repository a change is made. */
export interface Occasion {
  point: SavePoint;
  /** The present, when the change is no save and so `point` is that of the last one. */
  now?: number;
  /** The harness or person that is writing. */
  author: string;
}

export interface Edit {
  /** The files' new contents, which the caller writes together under the task's lock. */
  documents: Document[];
  /** A line for each outcome that the request does not show by itself. */
  report: string[];
  /** The time to give the files, if not the present. */
  modifiedAt?: number;
}

/** What a handoff is written from. */
export interface HandoffRequest extends Occasion {
  project: Project;
  task?: Task;
  status?: GitStatus;
  /** The command's flags, already checked for credentials. */
  flags: Record<string, string[]>;
}

/** How a format is written. A command that finds its method missing says so and names the file to edit. */
export interface Writer {
  save(task: Task, changes: Changes, occasion: Occasion): Edit;
  registersPlans?: true;
  problem?(task: Task, change: RecordChange): RecordEdit;
  resource?(task: Task, change: RecordChange): RecordEdit;
  scanResources?(task: Task): ResourceScan;
  /** The file whose todos can be claimed, and the checkbox that a claimed one gets. */
  claims?: { file: string; mark: string };
}
