// A password made of words, as `blue-river-stone` is. Only the choice of words tells it from a name or a remark.

import { isPronounceable } from './values.ts';

const OF_SENTENCES =
  'the|and|but|for|not|nor|was|are|has|had|have|can|may|must|will|should|with|without|from|into|over|under|behind|near|above|below|about|through|within|during|since|because|while|unless|like|know|per|via|off|out|only|once|twice|this|that|these|those|then|than|when|what|which|where|whatever|who|how|you|your|our|its|their|any|all|each|every|some|same|other|one|two|eight|twelve|too|very|still|never|always|again|later|soon|now|yet|here|there|after|before|inside|until|none|unknown|long|short|least|min|max|minimum|maximum|new|old|see|ask|use|set|get|put|add|run|try|fix|make|need|keep|leave|check|read|write|send|sent|enter|reset|change|rotate|update|store|forgot|contact|todo|empty|blank|plain|random|strong|medium|weak|wrong|case|time|auto|self|non';
const OF_SOFTWARE =
  'password|passphrase|pass|secret|token|key|auth|cred|credential|hash|salt|login|user|admin|root|account|name|email|mail|value|val|text|string|char|character|length|field|form|page|input|param|arg|argv|opt|option|config|conf|setting|env|var|prop|state|data|body|request|req|response|result|item|row|entry|model|schema|type|object|file|path|url|uri|vault|bitwarden|lastpass|keepass|keychain|dotenv|wiki|dashboard|bcrypt|scrypt|argon|manager|database|server|client|host|service|app|api|default|local|prod|dev|test|example|error|policy|rule|node|python|ruby|java|docker|cargo|yarn|bash|sudo|rake|rails|bundle|exec|start|build|deploy|migrate|echo';

/** Words that end so describe something. The short ones are mostly nouns: "seed", "lily". */
const INFLECTED = /^.{3,}(?:[^e]ed|(?<!f)ly|tion|ment|[ai]ble|ive|less)$/;

export function isFreelyChosen(word: string): boolean {
  const known = `|${OF_SENTENCES}|${OF_SOFTWARE}|`;
  const isKnown = [word, word.replace(/s$/, '')].some((form) => known.includes(`|${form}|`));
  return (word === 'my' || isPronounceable(word)) && !isKnown && !INFLECTED.test(word);
}

/** Three or more words, or two and a number, none of which belongs to sentences or to software. */
export function isPhrase(value: string): boolean {
  if (!/^[A-Za-z][a-z]+([-_. ])[A-Za-z][a-z]+(?:\1[A-Za-z][a-z]+){0,10}(?:\1?[!@#]?\d{1,4})?!?$/.test(value))
    return false;
  const words = value.toLowerCase().match(/[a-z]+/g) as string[];
  return (words.length > 2 || /\d/.test(value)) && words.every(isFreelyChosen);
}
