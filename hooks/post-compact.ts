import { runHook } from '../lib/moments/run.ts';

runHook('post-compact', ({ harness, event, session }) => {
  if (event.inSubagent) return undefined;
  if (!harness.speaksAtStart) session.owed = 'compact';
  else Object.assign(session, { compactions: (session.compactions ?? 0) + 1, repeats: 0 });
  return undefined;
});
