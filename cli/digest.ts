import { loadConfig } from '../lib/config.ts';
import { restoreDigest } from '../lib/digest/restore.ts';
import { Refusal } from '../lib/errors.ts';
import { ownCommand } from '../lib/home.ts';
import type { Project } from '../lib/project.ts';
import { adoptChoice, callingSession, noteWorkOn } from '../lib/session/choice.ts';
import { newSession } from '../lib/session/record.ts';
import { type Setting, sessionSelection } from '../lib/session/setting.ts';
import { isOpen, type Task } from '../lib/task.ts';
import type { Outcome } from './command.ts';

/** The digest that a hook would send to the calling session, or to a new one. */
export async function showDigest(project: Project, named: Task | undefined, budget?: number): Promise<Outcome> {
  const { config, faults } = loadConfig();
  if (faults.length)
    throw new Refusal(`${faults.join('\n')}. Mend it; until then the hooks use the defaults and read no transcripts.`);
  const caller = callingSession(project);
  const session = caller?.record ?? newSession(project, caller?.harness.name ?? '', caller?.id ?? '');
  if (caller) adoptChoice(project, session);
  const setting: Setting = { project, config, session, command: ownCommand, report: () => {} };
  const selection = named ? { task: named, tasks: [named] } : sessionSelection(setting);
  const { text } = await restoreDigest(setting, selection, session.owed === 'compact' ? 'compact' : 'startup', budget);
  const { task } = selection;
  if (caller && task && isOpen(task)) noteWorkOn(project, task.id);
  return {
    text: text || 'The only plan here is an unfilled template, so the model is told nothing.',
    json: { task: task?.name ?? null, characters: text.length, bytes: Buffer.byteLength(text), digest: text },
  };
}
