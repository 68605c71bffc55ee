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
    /** When it was taken. */
    time: number;
    /** A fingerprint for each uncommitted file. It is empty for one that a person listed by name alone. */
    files: Map<string, string>;
    /** False when there were too many to list. */
    complete: boolean;
  };
  /** The fingerprints, once the notes have been edited by hand. A file that still matches is no newer than the edit. */
  superseded?: Map<string, string>;
  /** The time of the save that `superseded` is from. */
  supersededTime?: number;
}

/** When a task was last saved, and from where. A reader gets all but the last two from `lastSave`. */
export interface SavedState {
  /** Work from after this moment is unsaved. To show a date, use `savedTime`. */
  savedAt: number;
  /** When the notes came to say what they do, if files date that. It is after `savedAt` where git brought the edit. */
  writtenAt?: number;
  /** For a version that no hook has seen: the last save that is known to have been made here before it, or 0. */
  earlierSave?: number;
  /** No command recorded `savedAt`: it is the time of a file, which a clone or a copy renews. */
  isByFileTime?: boolean;
  checkpoint?: Checkpoint;
  /** The files, relative to the task's folder, in which an edit by hand counts as a save. */
  savedIn?: string[];
  /** The one of them that holds a command's checkpoint. */
  checkpointFile?: string;
  /** A hash of what those files say, while `writtenAt` is yet to be remembered under it. */
  savedVersion?(): string;
  /** The date of the last save in the notes' own words. */
  savedOn?: string;
  handoff?: HandoffSource;
}

/** What a handoff or ledger was written for. */
export interface HandoffSource {
  /** The id and the identity of the task that it continues. */
  task?: string;
  identity?: string;
  /** The path, `checkoutId` and remote address of the repository. */
  repository?: string;
  checkout?: string;
  remote?: string;
}

/** How new the notes are, whoever wrote them. */
export const notesTime = (state: SavedState): number => state.writtenAt ?? state.savedAt;
