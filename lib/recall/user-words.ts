import { minuteOf } from '../base/dates.ts';
import { MEGABYTE } from '../harness/read-transcript.ts';
import { withoutAnsweredSecrets } from '../recap/answered-secrets.ts';
import { messagesIn } from '../recap/messages.ts';
import { harnessTitle } from '../recap/recap.ts';
import { sessionsOf } from '../session/recent.ts';
import { workedHere } from '../session/same-project.ts';
import { transcriptOf } from '../session/transcript.ts';
import type { Project } from '../task/place.ts';
import type { SearchSource } from './search.ts';
import { textSource } from './sources.ts';

export const USER_WORDS = 'the user';
const MAX_SESSIONS = 200;
const EFFORT = 512 * MEGABYTE;

/** What the user said in a project's sessions, and where each message is from, by its line in the source. */
export function userWords(project: Project): { source: SearchSource; origins: string[]; isPartial: boolean } {
  const said = new Map<string, { at: number; harness: string }>();
  let effort = EFFORT;
  const sessions = sessionsOf(project, MAX_SESSIONS + 1);
  let isPartial = sessions.length > MAX_SESSIONS;
  for (const session of sessions.slice(0, MAX_SESSIONS)) {
    // Another checkout once stood at this path.
    if (session.life.workFolder === project.workFolder && !workedHere(session, project)) continue;
    if (effort <= 0) {
      isPartial = true;
      break;
    }
    const { events, gapAt, left } = transcriptOf(session, { effort, workRows: 0 });
    effort = left.effort;
    isPartial ||= gapAt !== undefined;
    for (const { at, text, aside } of messagesIn(withoutAnsweredSecrets(events))) {
      const whole = aside ? `${text}\n[${aside}]` : text;
      if (!said.has(whole)) said.set(whole, { at, harness: harnessTitle(session) });
    }
  }
  const oldestFirst = [...said].sort(([, a], [, b]) => a.at - b.at);
  return {
    source: textSource(
      USER_WORDS,
      oldestFirst.map(([text]) => text),
    ),
    origins: oldestFirst.map(([, { at, harness }]) => `The user said, in ${harness} on ${minuteOf(at)}`),
    isPartial,
  };
}
