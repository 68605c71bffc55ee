import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execaNode } from 'execa';

/** Bundles the sources afresh for each run, so that no test meets a stale dist/. */
export default async function setup(project) {
  const folder = mkdtempSync(join(tmpdir(), 'carryover-dist-'));
  await execaNode('scripts/bundle.mjs', [join(folder, 'dist')]);
  project.provide('dist', join(folder, 'dist'));
  return () => rmSync(folder, { recursive: true, force: true });
}
