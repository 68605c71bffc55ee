import { join } from 'node:path';
import { dig } from '../lib/base/json.ts';
import { ancestors } from '../lib/git/worktree.ts';
import type { Installer } from './installer.ts';
import { bomFaults } from './settings.ts';
import { readToml } from './toml.ts';

// No hook's text reaches Grok's first request, or the first after a compaction. The text of a rules file does.
const rule = (command: string): string => `# carryover

This applies only in a project that keeps task notes (\`.task-state/\`, for example). At the start of a session and after
a summary, if no carryover digest is in the conversation, run \`${command} restore\` and read it as background.
`;

export const grok: Installer = {
  name: 'grok',
  projectFolder: '.grok',
  settingsFile: 'hooks/carryover.json',
  windowsShell: 'powershell',
  releases: { minimum: '1.0.41', npmName: '@xai-official/grok', usualPaths: (home) => [join(home, 'bin/grok')] },
  faults: (_settings, text) => bomFaults(text),
  globalFiles: (command) => ({ 'rules/carryover.md': rule(command) }),

  obstacles({ harness, project }) {
    if (!project) return [];
    const trust = readToml(join(harness.home(), 'trusted_folders.toml'));
    const nearest = ancestors(project)
      .map((folder) => dig(trust, 'folders', folder, 'trusted'))
      .find((trusted) => trusted !== undefined);
    return nearest ? [] : ['This project is not trusted yet, so Grok skips its hooks. Run /hooks-trust in grok here.'];
  },
};
