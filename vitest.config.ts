import { readFileSync } from 'node:fs';
import { availableParallelism, tmpdir } from 'node:os';
import { defineConfig } from 'vitest/config';
import { memoryFolder } from './test/support/memory-folder.ts';

const markdownAsText = {
  name: 'markdown-as-text',
  load: (id) => (id.endsWith('.md') ? `export default ${JSON.stringify(readFileSync(id, 'utf8'))}` : undefined),
};

// These pack the sources and install them with npm, which takes minutes and needs the registry.
const ROUTES = 'test/install/routes.test.ts';

export default defineConfig({
  plugins: [markdownAsText],
  test: {
    globalSetup: ['test/support/scratch-home.ts', 'test/support/bundle.ts', 'test/support/repository-template.ts'],
    // Some tests wait for a time limit to pass, and an extra worker uses the core meanwhile.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 300_000,
    projects: [
      // Loading the sources again for each file would add a tenth to the time.
      {
        extends: true,
        test: {
          name: 'local',
          isolate: false,
          include: ['test/**/*.test.ts'],
          exclude: ['test/harness/**', ROUTES],
          // On Linux, `TMPDIR=/tmp npm test` runs them on the disk.
          env: { TMPDIR: process.env.TMPDIR ?? memoryFolder() ?? tmpdir() },
        },
      },
      { extends: true, test: { name: 'routes', include: [ROUTES] } },
      { extends: true, test: { name: 'harness', include: ['test/harness/*.test.ts'] } },
    ],
  },
});
