/** Where the repository stood at a save. */
export interface Checkpoint {
  /** Tells the task from any other that is, or was, at the same path. */
  task?: string;
  branch?: string;
  revision?: string;
  /** A hash of the worktree's path. */
  worktree?: string;
  /** Present while the notes are as that save left them. */
  exact?: {
    time: number;
    /** A fingerprint for each uncommitted file. */
    files: Map<string, string>;
    /** False when there were too many to list. */
    complete: boolean;
  };
}
