import { join } from 'node:path';
import fs from 'fs-extra';
import { ALL_HARNESSES } from './payloads.mjs';

export const installAll = (box) => box.ok('install', ...ALL_HARNESSES.map((name) => `--${name}`));

function snapshot(home: string) {
  const entries = fs.readdirSync(home, { recursive: true }).map((name) => {
    const path = join(home, name);
    const stats = fs.lstatSync(path);
    const link = stats.isSymbolicLink() ? fs.readlinkSync(path) : undefined;
    return { name, mode: stats.mode, link, bytes: stats.isFile() ? fs.readFileSync(path) : undefined };
  });
  return { home, entries };
}

let first: ReturnType<typeof snapshot> | undefined;

/** Like `installAll`, for an empty home whose path needs no quoting. The first home is installed, and others copy it. */
export function quickInstall(box): void {
  if (!first) {
    installAll(box);
    first = snapshot(box.home);
    return;
  }
  const { home, entries } = first;
  for (const { name, mode, link, bytes } of entries) {
    const path = join(box.home, name);
    if (link) fs.symlinkSync(link.replace(home, box.home), path);
    else if (!bytes) fs.mkdirSync(path, { mode });
    else fs.writeFileSync(path, bytes.includes(home) ? `${bytes}`.replaceAll(home, box.home) : bytes, { mode });
  }
}
