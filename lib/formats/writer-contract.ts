import type { SavePoint } from '../checkpoint/checkpoint.ts';
import type { Document } from '../files/document.ts';
import type { GitStatus } from '../git/status.ts';
import type { Project } from '../task/place.ts';
import type { Source, STATUSES, Task } from '../task/task.ts';

export interface NewTask {
  slot?: string;
  goal: string;
  next?: string;
  complexity: 'small' | 'medium' | 'large';
  requirements: string[];
  multiAgent: boolean;
  /** Archive a task that is in the way. */
  force: boolean;
}

export interface PlanFile {
  /** Relative to the project. */
  path: string;
  status?: string;
}

export interface Archived {
  /** The task's name when it was archived. */
  name: string;
  /** Unique in the archive. */
  label: string;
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

export interface MigrationOptions {
  apply: boolean;
  /** The id of the one task to move, and a new name for it. */
  only?: string;
  as?: string;
}

export interface Migration {
  /** Nothing for a preview. */
  id?: string;
  moves: { from: string; to: string }[];
  /** The files whose pointers change, by their new paths. */
  rewritten: string[];
}

export interface Created {
  id: string;
  report: string[];
  /** The id of each task that was in the way, and the folder that it went to. */
  archived?: { from: string; to: string }[];
}

/** What one `save` asks for. */
export interface Changes {
  next?: string;
  phase?: string;
  status?: (typeof STATUSES)[number];
  todos: string[];
  /** Each names one open todo. */
  done: string[];
  decisions: { text: string; reason?: string; pinned: boolean }[];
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

export interface Occasion {
  point: SavePoint;
  /** The harness or person that is writing. */
  author: string;
}

/** The files' new contents, which the caller writes together under the task's lock, and one line for each change. */
export interface Edit {
  documents: Document[];
  report: string[];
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
  format: string;
  /** Writes a new task's files and returns its id. */
  create?(project: Project, task: NewTask, occasion: Occasion): Created;
  save?(task: Task, changes: Changes, occasion: Occasion): Edit;
  registersPlans?: true;
  problem?(task: Task, change: RecordChange, day: string): RecordEdit;
  resource?(task: Task, change: RecordChange): RecordEdit;
  scanResources?(task: Task): ResourceScan;
  /** Moves tasks in an older layout to the current one. */
  migration?: {
    run(root: string, options: MigrationOptions): Migration;
    rollback(root: string, id: string): Migration;
    /** Where a path from before a migration is now, relative to the project. */
    resolve(root: string, path: string): string;
  };
  archive?: {
    /** Returns where the task went, relative to the project. */
    put(root: string, task: Task): string;
    /** Newest first. */
    list(root: string): Archived[];
    /** Returns the task's new id. */
    take(root: string, archived: Archived, slot: string): string;
  };
  /** The file whose todos can be claimed, and the checkbox that a claimed one gets. */
  claims?: { file: string; mark: string };
  /** The words that a handoff's `--outcome` takes. */
  outcomes?: readonly string[];
  /** Writes a handoff and returns its path. */
  handoff?(request: HandoffRequest): Promise<{ path: string; report: string[] }>;
}
