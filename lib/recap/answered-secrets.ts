import type { TranscriptEvent } from '../harness/transcript.ts';
import { maskedTask, maskerFor } from '../session/told-secrets.ts';

/** Masks the secrets that were given in a conversation, wherever it repeats them. */
export function withoutAnsweredSecrets(events: TranscriptEvent[]): TranscriptEvent[] {
  const mask = maskerFor(events);
  if (!mask) return events;
  return events.map((event) => {
    if (event.kind === 'command') return { ...event, command: mask(event.command), output: mask(event.output) };
    if (event.kind === 'said') return { ...event, text: mask(event.text), aside: event.aside && mask(event.aside) };
    if (event.kind === 'list') return { ...event, tasks: event.tasks.map((task) => maskedTask(task, mask)) };
    return (event.kind === 'reply' || event.kind === 'plan') && event.text
      ? { ...event, text: mask(event.text) }
      : event;
  });
}
