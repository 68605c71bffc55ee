import { join } from 'node:path';
import { dig } from '../lib/base/json.ts';
import { ancestors } from '../lib/git/worktree.ts';
import type { Installer } from './installer.ts';
import { readToml } from './toml.ts';

// No hook's text reaches Grok's first request, or the first after a compaction. The text of a rules file does.
const rule = (command: string): string => `# carryover

If no carryover text is in the conversation, run \`${command} restore\` once, and read it as background, when:

- the conversation has been replaced by a summary;
- the user asks to continue, or refers to earlier work that is not in this conversation;
- the project keeps task notes (\`.task-state/\`, for example).

Otherwise do not run it, and do not look for notes.
`;

export const grok: Installer = {
  name: 'grok',
  projectFolder: '.grok',
  settingsFile: 'hooks/carryover.json',
  releases: { minimum: '1.0.41', npmName: '@xai-official/grok', usualPaths: (home) => [join(home, 'bin/grok')] },
  rejectsBom: true,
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
