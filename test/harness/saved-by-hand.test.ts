import { setTimeout as sleep } from 'node:timers/promises';
import fs from 'fs-extra';
import { expect, test } from 'vitest';
import { startAgent } from './support/agent.ts';
import { digestIn, edit, nextRequest, scene } from './support/scene.ts';

const STATE = '.task-state/main/task_state.md';

function withTask() {
  const box = scene({ fixture: '' });
  box.ok('init', '--goal', 'Ship the kiosk', '--next', 'Wire the till');
  return box;
}

test.each(['claude', 'codex', 'grok'])(
  '%s: work saved by hand stays saved when it is touched in that turn',
  async (name) => {
    const agent = await startAgent(name, withTask());
    await agent.prompt('Wire the till.', {
      tools: [
        edit('till.js'),
        // Claude Code does not wait for the hook after this call, and a scripted model answers at once.
        { shell: `sleep 0.1; sed -i s/till/printer/ ${STATE}` },
        { shell: 'sleep 1; touch till.js; echo new >printer.js' },
      ],
    });
    await agent.clear();
    expect(digestIn(await nextRequest(name, agent))).toContain(
      'Newer than the notes, by git: 1 changed file: printer.js',
    );
  },
);

test.each([
  ['the work', /After a git stash.*Unknown: README\.md/],
  ['the notes', /A hand edit of the notes came back from a git stash.*Unknown: README\.md/],
])('the model is told what cannot be known when a stash took %s before any hook ran', async (taken, sentence) => {
  const box = withTask();
  box.write('README.md', 'edited');
  await sleep(25);
  fs.appendFileSync(box.path(STATE), '\n- Written by hand\n');
  await sleep(25);
  box.git('stash', ...(taken === 'the notes' ? ['--all'] : []));
  box.git('stash', 'pop');
  const digest = digestIn(await nextRequest('claude', await startAgent('claude', box)));
  expect(digest).toMatch(sentence);
  expect(digest).not.toContain('Newer than the notes');
});

test("the model is told that a touched file under the repository's own filter is Unknown", async () => {
  const box = withTask();
  for (const job of ['clean', 'smudge']) box.git('config', `filter.rot.${job}`, 'tr a-z n-za-m');
  box.write('.gitattributes', '*.enc filter=rot\n');
  box.write('keys.enc', 'text');
  fs.utimesSync(box.path('keys.enc'), 1e9, 1e9);
  box.commit();
  box.ok('save');
  box.write('keys.enc', 'text');
  const digest = digestIn(await nextRequest('claude', await startAgent('claude', box)));
  expect(digest).toMatch(/under a git filter.*Unknown: keys\.enc/);
});
