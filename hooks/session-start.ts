import { forgetWhatWasSaid } from '../lib/moments/compaction.ts';
import { deliverDigest } from '../lib/moments/deliver.ts';
import { reachesModel } from '../lib/moments/hook.ts';
import { runHook } from '../lib/moments/run.ts';
import { occasionOfStart, oweDigest, takeOwed } from '../lib/session/delivery.ts';
import { hasOpenTask } from '../lib/session/own-task.ts';
import { tidyRecords } from '../lib/session/prune.ts';

runHook(
  'session-start',
  (hook) => {
    const { project, event, session } = hook;
    tidyRecords(project, session);
    if (event.origin === 'resume' && (hook.isPlaceUnsure || !reachesModel(hook))) return oweDigest(session, 'resume');
    if (!reachesModel(hook)) return undefined;
    // A session that quit just after a compaction may still be owed that digest.
    const owed = takeOwed(session);
    const occasion = owed && owed !== 'resume' ? owed : (occasionOfStart(session, event.origin ?? 'startup') ?? owed);
    if (occasion === 'compact') forgetWhatWasSaid(hook);
    return occasion && deliverDigest(hook, occasion);
  },
  hasOpenTask,
);
