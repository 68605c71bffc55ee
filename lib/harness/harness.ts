import type { JsonObject } from '../base/json.ts';
import type { NativeTask, TranscriptReader } from './transcript.ts';

/** The moments at which a hook runs. Each has an entry script in hooks/. */
export type Moment =
  'session-start' | 'pre-compact' | 'post-compact' | 'stop' | 'prompt' | 'tool' | 'subagent-start' | 'session-end';

/** One entry in a harness's settings. */
export interface HookEntry {
  /** The harness's own name for the event. */
  event: string;
  moment: Moment;
  matcher?: string;
  /** The agent does not wait for it, and its text comes with some later request. */
  async?: boolean;
}

export interface ToolCall {
  id?: string;
  name: string;
  /** For a shell call. */
  command?: string;
  output: string;
  /** Undefined where only the transcript knows. */
  failed?: boolean;
  editedPaths: string[];
}

/** A payload, in the same words for every harness. */
export interface HookEvent {
  /** The harness's own name for the event. */
  name?: string;
  cwd?: string;
  sessionId?: string;
  transcript?: string;
  /** Why a session starts. */
  origin?: 'startup' | 'clear' | 'resume' | 'compact';
  /** What the user has just typed. */
  prompt?: string;
  /** The harness chose to compact, and not the user. */
  isAutomatic?: boolean;
  /** This turn has already been extended by a Stop hook. */
  isExtraRound?: boolean;
  /** A subagent caused it, under the id of its parent session. */
  inSubagent?: boolean;
  /** The session is itself a subagent. */
  isSubagentSession?: boolean;
  subagentId?: string;
  model?: string;
  contextWindow?: number;
  tool?: ToolCall;
  /** For a harness whose output repeats a part of it. */
  payload?: JsonObject;
}

export interface Reply {
  toModel?: string;
  toUser?: string;
  /** Asks for one more round at the end of a turn. */
  demand?: string;
}

/** The names of the environment variables in which a harness tells its hooks something. */
export interface HookVariables {
  /** Is set in every hook that this harness runs, also in those that it borrows from another's settings. */
  signature?: string;
  sessionId?: string;
  /** The folder in which the session began, where the hook's own follows the agent's `cd`. */
  startFolder?: string;
  /** Is 0 when a program, and not a person, drives the session. */
  attended?: string;
  /** The harness's process, where that is not the hook's parent. */
  pid?: string;
}

/** Shell patterns for what a payload holds when a compaction is automatic, or a subagent's. */
export interface CompactionMarks {
  automatic: string;
  subagent: string;
}

/** All that shared code knows of a harness. It asks for these abilities, and never for the name. */
export interface Harness {
  name: string;
  title: string;
  /** The harness's configuration folder. */
  home(): string;
  hooks: HookEntry[];
  hookVariables: HookVariables;
  /** The payload's key for the session's id, which the launcher looks for when no variable holds it. */
  sessionKey: string;
  /** Names the session in the agent's own shell. */
  sessionVariable?: string;
  /** For a harness with no such variable: one that is set in the agent's shell, and so at least names the harness. */
  shellSignature?: string;
  /** The argument that marks a run by a program, where neither a variable nor the transcript does. */
  scriptedFlag?: RegExp;
  /** The agent's shell reads a login profile, so its PATH is not the hook's. */
  resetsPath?: boolean;
  /** Undefined when the payload is not for us to answer. */
  parse(payload: JsonObject, moment: Moment): HookEvent | undefined;
  format(moment: Moment, event: HookEvent, reply: Reply): string;
  /** The moments whose text reaches a model. What is due at any other waits for the next of these. */
  reachesModel: Moment[];
  /** What tells of a compaction: the hook of one moment or, where none fires, text that the transcript gains. */
  compactionSignal: Moment | { transcriptText: string };
  /** Where the hook before a compaction only briefs the summariser, these let the launcher do it. */
  compactionMarks?: CompactionMarks;
  /** A resumed session no longer has what the start hook sent it. */
  forgetsOnResume?: boolean;
  /** Its prompt hook's output repeats a part of the payload, so none can be prepared ahead for the launcher to print. */
  promptOutputNeedsPayload?: boolean;
  /**
   * What one process of the harness serves: one session at a time, which links the two sides of a clear; one terminal,
   * with any number of sessions; or all terminals, so that its being alive says nothing about a session.
   */
  processServes: 'session' | 'terminal' | 'all';
  transcript: TranscriptReader;
  /** For a harness that moves a transcript along with its session: where one has gone, and whether it is a folder's. */
  movedTranscript?(path: string): string | undefined;
  isFiledUnder?(transcript: string, folder: string): boolean;
  /** The context size at which a window of this size compacts by default. */
  compactionPoint(window: number): number;
  /** For a harness that states its window in neither payload nor transcript. */
  contextWindow?(transcript: string): number | undefined;
  /** The fewest bytes that a tool payload spends on one token of context. */
  payloadBytesPerToken: number;
  /** Shell patterns found in the payload of a failed command, where failure shows there. */
  failureMarks?: string[];
  editTools: string[];
  taskList: {
    /** The tools that change the harness's own task list. */
    tools: string[];
    /** The list, from the payload of one of those tools. */
    read(payload: JsonObject): NativeTask[];
    /** For a harness that keeps the list in files, and not in the transcript. */
    stored?(sessionId: string): NativeTask[];
    /** The harness itself puts the list back after compaction. */
    survivesCompaction?: boolean;
  };
}
