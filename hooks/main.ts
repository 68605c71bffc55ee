// The entry that every hook command names: `hook.cjs HARNESS MOMENT [project]`.
import { runBundle } from '../lib/home/code-cache.ts';

try {
  const moment = process.argv[3] ?? '';
  if (/^[a-z-]+$/.test(moment)) runBundle(__dirname, `hooks/${moment}.cjs`, moment);
} catch {
  // A half-removed runtime must not fail the agent's turn. `doctor` reports it.
}
