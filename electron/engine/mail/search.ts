import { wordsOf } from '#shared/activity'
import { type FoundMail, MAIL_SEARCH_PAGE, type MailQuery } from '#shared/message'
import { excerpt } from '#shared/visible-text'
import { placeOf, type Reader } from '../store/reader'
import { HEADING_COLUMNS, HeadingRow } from './entry'

const EXCERPT_LENGTH = 160
/** How much of an excerpt comes before the word that was found. */
const LEAD = 30

const BODY = '(SELECT body FROM letters WHERE batch = messages.batch)'
const SEARCHED = `concat_ws(' ', sender_name, recipient_name, topic, ${BODY})`

/** Reads through all the mail, newest first, until a page is full. No body leaves the reader whole. */
export async function searchMail(reader: Reader, { text, before }: MailQuery): Promise<FoundMail> {
  const words = wordsOf(text)
  const [place, first] = placeOf(words[0] ?? '', BODY)
  const tests = words.map((word) => placeOf(word, SEARCHED))
  if (before) tests.push(['position < (SELECT position FROM messages WHERE id = ?)', before])
  const rows = await reader.all(
    `SELECT *, substr(${BODY}, start, ${EXCERPT_LENGTH * 4}) AS passage FROM (
       SELECT ${HEADING_COLUMNS}, position, max(1, ${place} - ${LEAD}) AS start
       FROM messages WHERE ${tests.map(([sql]) => sql).join(' AND ') || 'true'}
       ORDER BY position DESC LIMIT ${MAIL_SEARCH_PAGE + 1}
     ) AS messages ORDER BY position DESC`,
    [first, ...tests.map(([, value]) => value)],
  )
  const messages = rows.slice(0, MAIL_SEARCH_PAGE).map((row) => ({
    ...HeadingRow.parse(row),
    excerpt: excerpt(`${row.start === 1 ? '' : '…'}${row.passage}`, EXCERPT_LENGTH),
  }))
  return { messages, more: rows.length > MAIL_SEARCH_PAGE }
}
