import { Refusal } from '../../lib/base/errors.ts';
import { restoreDigest } from '../../lib/digest/restore.ts';
import { awakeSelection } from '../../lib/drift/awake.ts';
import { MEGABYTE } from '../../lib/harness/read-transcript.ts';
import { loadConfig } from '../../lib/home/config.ts';
import { ownCommand } from '../../lib/home/folders.ts';
import { redact } from '../../lib/secrets/redact.ts';
import { noteActivity } from '../../lib/session/activity.ts';
import { bindTask } from '../../lib/session/binding.ts';
import { callerSession } from '../../lib/session/caller.ts';
import { chooseTask, noteWorkOn } from '../../lib/session/choice.ts';
import type { SessionContext } from '../../lib/session/context.ts';
import { sessionSelection } from '../../lib/session/own-task.ts';
import type { Session } from '../../lib/session/record.ts';
import { announceTakeUp } from '../../lib/session/take-up.ts';
import { transcriptOf } from '../../lib/session/transcript.ts';
import type { Project } from '../../lib/task/place.ts';
import { identityOf, isOpen, type Task } from '../../lib/task/task.ts';
import type { Outcome } from './command.ts';
import { missingTask, NO_TASK, unlessNotesRemain } from './current.ts';

function contextFor(project: Project): SessionContext {
  const { config, faults } = loadConfig();
  if (faults.length)
    throw new Refusal(`${faults.join('\n')}. Mend it; until then the hooks use the defaults and read no transcripts.`);
  const session = callerSession(project);
  const report = (fault: string, harness: string): void =>
    noteActivity(session.harness || harness, 'session-start', 'failed', project.workFolder, redact(fault));
  return { project, config, session, command: ownCommand, report };
}

const wasCompacted = (session: Session): boolean =>
  session.delivery.owed === 'compact' ||
  transcriptOf(session, { effort: 4 * MEGABYTE, workRows: 0 }).events.some(({ kind }) => kind === 'compaction');

function explainSilence({ project, config }: SessionContext): string {
  if (project.refs.length) return 'The only plan here is an unfilled template, so the model is told nothing.';
  const recap = config.unsavedWork
    ? 'No session of the last week has left work here, other than one that is still open.'
    : 'The recap is off ("unsavedWork": false).';
  return `${recap}\n${NO_TASK}`;
}

/** The notes and the recap, for the calling session or for a new one. A session then continues that work. */
export async function showDigest(project: Project, named: Task | undefined, budget?: number): Promise<Outcome> {
  const context = contextFor(project);
  const { session } = context;
  if (named) bindTask(session, { id: named.id, identity: identityOf(named) });
  const awake = await awakeSelection(project, session);
  // With nothing else to restore, a dormant task comes back, for later sessions too.
  const isRevived = !awake.task && !!awake.dormant && awake.tasks.filter(isOpen).length === awake.dormant.size;
  const selection = isRevived ? sessionSelection(project, session) : awake;
  if (isRevived && selection.task) chooseTask(project, { id: selection.task.id }, '');
  const occasion = wasCompacted(session) ? 'compact' : 'startup';
  const { text, takesUp } = await restoreDigest(context, selection, { occasion, askedBy: 'restore', budget });
  const { task } = selection;
  if (session.id && task && isOpen(task)) noteWorkOn(project, { id: task.id, identity: identityOf(task) });
  if (session.id && takesUp) announceTakeUp(project, session, takesUp);
  return {
    text: (task ? unlessNotesRemain : missingTask)(project, text || explainSilence(context)),
    json: { task: task?.name ?? null, characters: text.length, bytes: Buffer.byteLength(text), digest: text },
  };
}
