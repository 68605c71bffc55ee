// Messages that say nothing by themselves. A message is one of these only if nothing is left once they are taken out.

const GO_ON = [
  'continu(?:e|ing|ez|a|ar)|resume|proceed|go (?:on|ahead)|carry on|keep (?:going|on|at it|working)|pick (?:it |this |things )?(?:back )?up|finish(?: up)?',
  'where (?:were we|was i|were you|are we|did (?:we|you|i) (?:leave off|stop))|what were (?:we|you) (?:doing|working on)|what(?:s| is) next',
  '(?:from )?where (?:we|you|i|it|claude|codex|grok|gemini|copilot) (?:left off|stopped|were|was)',
  '继续|繼續|接着[做来干]?|接著做?|(?:做|进行|说)?到哪[儿里]?了|続けて|続き|つづけて|再開|계속|이어서',
  'weiter(?:machen)?|mach weiter|fortfahren|continúa|sigue|prosiga|prosegui|продолж(?:ай|и|ить|аем)(?:те)?|дальше|devam(?: et)?|lanjut(?:kan)?|ga verder|kontynuuj|fortsätt|tiếp tục',
].join('|');

const ASSENT =
  'y|yes|yeah|yep|yup|sure|ok|okay|k|alright|right|good|great|fine|go|do it|sounds good|lgtm|thanks|thank you|好的?|是的?|可以|嗯|はい|네|ja|oui|si|sí|да';

const PADDING = [
  'please|pls|just|now|so|and|then|hi|hey|hello|lets|let us|can|could|you|we|with|on|working|it|that|this|there|from|again',
  'the|our|your|my|previous|last|earlier|work|task|job|session|conversation',
  '请|請|吧|我们|刚才的?|之前的?|上次的?|工作|任务|ください|下さい|お願いします|から|を|して|해\\s?줘|해\\s?주세요|해|bitte|por favor|пожалуйста',
].join('|');

const LONGEST_BYTES = 90;

/** Shell patterns for a prompt that says more than to go on, whatever its words. A match of its start is enough. */
export const SURELY_MORE = [`${'?'.repeat(LONGEST_BYTES + 1)}*`, '*[0-9/_=(`@#]*'];

const plain = (text: string): string =>
  ` ${text
    .toLowerCase()
    .replace(/['’]/g, '')
    .replace(/[\s.,!?…:;。，！？、-]+/g, ' ')} `;

/** Latin words count only whole. Scripts without spaces have no such edges. */
const without = (text: string, words: string): string =>
  text.replace(new RegExp(`(?<![a-z])(?:${words})(?![a-z])`, 'g'), ' ');

/** Whether a prompt only says to go on with earlier work. */
export function onlySaysGoOn(prompt = ''): boolean {
  if (!prompt || Buffer.byteLength(prompt) > LONGEST_BYTES) return false;
  const rest = without(plain(prompt), GO_ON);
  return rest !== plain(prompt) && !without(without(rest, ASSENT), PADDING).trim();
}

/** Whether a message only agrees, thanks or says to go on. Few words are tried, since this runs on every short message. */
export const isBareAssent = (text: string): boolean =>
  text.length < 40 &&
  /^ (?:(?:y|yes|yeah|yep|yup|sure|ok|okay|k|go|on|ahead|do|it|please|thanks|continue|proceed|carry|keep|going|where were we|好的?|是的?|继续(?:吧)?) +)+$/.test(
    plain(text),
  );

/** Whether a message allows what the agent proposed. "Ok" may only acknowledge, so it counts after an offer alone. */
export const isConsent = (text: string, reply: string): boolean =>
  isBareAssent(text) &&
  (/ (?:y|yes|yeah|yep|yup|sure|do it|go ahead|是的?) /.test(plain(text)) ||
    (/ (?:ok|okay|k|好的?) /.test(plain(text)) &&
      /\b(?:(?:I|we) (?:can|could|suggest|propose)|if you (?:want|like))\b(?!['’]t)|我可以|建议/i.test(reply)));
