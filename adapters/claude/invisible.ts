/** What Claude takes out of a prompt, unless it is in its place. */
const INVISIBLE = String.raw`[\p{Default_Ignorable_Code_Point}\p{Cf}\p{Zl}\p{Zp}\u{1107f}\u{16fe4}]`

const PICTURE = String.raw`(?=\p{Emoji})\p{Extended_Pictographic}(?:\p{Emoji_Modifier}|[\ufe0e\ufe0f])?`
const JOINING_SCRIPTS = ['Arabic', 'Devanagari', 'Bengali', 'Tamil', 'Malayalam', 'Sinhala']

const IN_PLACE = [
  String.raw`${PICTURE}(?:\u200d${PICTURE})*`,
  String.raw`[\d#*]\ufe0f\u20e3`,
  ...JOINING_SCRIPTS.map((name) => String.raw`(?=[\p{L}\p{M}])\p{sc=${name}}`).map(
    (letter) => String.raw`${letter}[\u200c\u200d](?=${letter})`,
  ),
]

const TOKEN = new RegExp(`${IN_PLACE.join('|')}|(${INVISIBLE})`, 'gu')

/**
 * Writes invisible characters out as `&#x200B;`. Claude would remove them and wait for a second
 * Enter, and their removal could join the halves of a tag that forges an envelope.
 */
export function spellOutInvisible(text: string): string {
  return text.replace(TOKEN, (token, invisible: string | undefined) =>
    invisible ? `&#x${invisible.codePointAt(0)?.toString(16).toUpperCase()};` : token,
  )
}
