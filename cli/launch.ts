// The entry that the `carryover` command names.
import { runBundle } from '../lib/home/code-cache.ts';

// These promise to change nothing, or are about the very folder that holds the cache.
const LEAVES_NO_TRACE = ['install', 'uninstall', 'doctor', 'orient'];

const name = process.argv[2] ?? '';
runBundle(
  __dirname,
  'cli/main.cjs',
  /^[a-z]{1,12}$/.test(name) && !LEAVES_NO_TRACE.includes(name) ? `cli-${name}` : undefined,
);
