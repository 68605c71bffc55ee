import { join } from 'node:path';
import fs from 'fs-extra';
import { ALL_HARNESSES } from './payloads.mjs';

export const install = (box, harnesses = ALL_HARNESSES) => box.ok('install', ...harnesses.map((name) => `--${name}`));

function snapshot(home: string) {
  const entries = fs.readdirSync(home, { recursive: true }).map((name) => {
    const path = join(home, name);
    const stats = fs.lstatSync(path);
    const link = stats.isSymbolicLink() ? fs.readlinkSync(path) : undefined;
    return { name, mode: stats.mode, link, bytes: stats.isFile() ? fs.readFileSync(path) : undefined };
  });
  return { home, entries };
}

const firstHomes = new Map<string, ReturnType<typeof snapshot>>();

/** Like `install`, for an empty home whose path needs no quoting. The first home is installed, and others copy it. */
export function quickInstall(box, harnesses = ALL_HARNESSES): void {
  const first = firstHomes.get(harnesses.join());
  if (!first) {
    install(box, harnesses);
    firstHomes.set(harnesses.join(), snapshot(box.home));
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
