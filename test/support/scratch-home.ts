import { mkdtempSync, rmSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';

const POINTS_OUTSIDE = /^(?:XDG_\w+|CLAUDE_CONFIG_DIR|(?:CODEX|GROK|COPILOT|GEMINI_CLI)_HOME)$/;

/** Gives the test processes themselves a scratch home, since the library keeps records even when it only reads a task. */
export default function setup() {
  const home = mkdtempSync(join(tmpdir(), 'carryover-home-'));
  // The tests of the install routes ask npm for its registry.
  process.env.npm_config_userconfig ??= join(homedir(), '.npmrc');
  process.env.HOME = home;
  for (const name of Object.keys(process.env)) if (POINTS_OUTSIDE.test(name)) delete process.env[name];
  return () => rmSync(home, { recursive: true, force: true });
}
