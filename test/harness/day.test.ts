import { expect, test } from 'vitest';
import { NOTES } from '../support/hooks.ts';
import { AGENTS, startAgent } from './support/agent.ts';
import { COMMAND, DIGEST, edit, LOOK, looks, scene } from './support/scene.ts';

const OUR_TEXT =
  /carryover: (?!Keep a |\(file).*(?:\n<carryover-notes>[\s\S]*?<\/carryover-notes>(?:\nTo (?:search|record) .*)*)?/g;

/** Each text of ours that a request holds and the one before it did not. */
function newTexts(requests) {
  let previous = [];
  return requests.flatMap(({ text }) => {
    const left = [...previous];
    previous = text.match(OUR_TEXT) ?? [];
    return previous.filter((block) => !(left.includes(block) && left.splice(left.indexOf(block), 1)));
  });
}

test.each(AGENTS)(
  'a day on %s (20 turns, 200 tool calls, a compaction, a clear) adds at most 16,000 characters',
  async (name) => {
    const box = scene();
    const todos = Array.from(
      { length: 80 },
      (_, index) => `- [ ] Migrate the refunds of region ${index} and check their totals`,
    );
    box.replace(`${NOTES}/task_state.md`, '## Active Todos', `## Active Todos\n${todos.join('\n')}`);
    const agent = await startAgent(name, box);
    for (let turn = 1; turn <= 20; turn++) {
      const last =
        turn % 3
          ? LOOK
          : { shell: `${COMMAND} save --progress "Turn ${turn} is done" --next "Start turn ${turn + 1}"` };
      await agent.prompt(`Turn ${turn}.`, { tools: [edit(`src/step-${turn}.js`), ...looks(8), last] });
      if (turn === 8) await agent.compact();
      if (turn === 14) await agent.clear();
    }
    const texts = newTexts(agent.requests.filter(({ kind }) => kind !== 'other'));
    const characters = texts.join('').length;
    console.log(`${name}: ${characters} characters in ${texts.length} texts`);
    expect(texts.filter((text) => text.startsWith(DIGEST) && text.length > 3800)).toHaveLength(3);
    expect(characters).toBeLessThanOrEqual(16_000);
  },
  300_000,
);
