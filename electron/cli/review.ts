import { type Command, Option } from 'commander'
import { ReviewSetup } from '#shared/peer'
import type { Client } from '#shared/protocol/client'
import { parseOrRefuse, Refusal } from '#shared/refusal'
import {
  describeReviewer,
  type FullReview,
  ReviewerEntry,
  type ReviewerList,
  type ReviewOrder,
} from '#shared/review'
import { excerpt, visibleText } from '#shared/visible-text'
import { fetchPeer, withEngine, withPeer } from './connection'
import { dataCommand, defaultCommand, type JsonOption, print, table, warn } from './output'
import { checkUsage } from './peer-options'

interface ReviewOptions extends Omit<ReviewOrder, 'peer'>, JsonOption {}

interface ReviewerOptions extends JsonOption {
  family: string
  model?: string
  normalEffort?: string
  deepEffort?: string
  replace?: boolean
}

function printReview(options: JsonOption, review: FullReview): void {
  const { id, peerName, verdict, reasons, failure, findings, base, sentAt } = review
  const head = [
    `${verdict ?? 'RUNNING'}: review ${id} of ${peerName} against ${base}, by ${describeReviewer(review)}`,
    ...reasons.map((reason) => `  ${reason}`),
    ...(failure ? [`  ${failure}`] : []),
    ...(sentAt ? [`The findings were sent to ${peerName}.`] : []),
  ]
  print(options, review, `${head.join('\n')}\n\n${findings}`.trimEnd())
}

/** Ctrl+C ends the review too, which would otherwise go on spending. */
async function awaitReview(engine: Client, id: string): Promise<FullReview> {
  const cancel = (): void => void engine.call('review.cancel', { id }).catch(() => engine.close())
  process.once('SIGINT', cancel)
  return engine.call('review.get', { id, wait: true }).finally(() => process.off('SIGINT', cancel))
}

function printReviewers(options: JsonOption, { reviewers, problems }: ReviewerList): void {
  const rows = reviewers.map(({ name, family, builtIn }) => [
    name,
    family,
    builtIn ? 'built in' : '',
  ])
  warn(problems)
  print(options, reviewers, table(['NAME', 'FAMILY', ''], rows))
}

export function addReviewCommands(program: Command): void {
  const { effort, family } = ReviewSetup.shape
  dataCommand(program, 'review <name>', "have another model family review a peer's changes")
    .option('--goal <text>', 'what the change is meant to do; by default, its latest prompt')
    .option('--base <commit>', 'compare with this; by default, where its branch began')
    .addOption(
      new Option('--effort <effort>', 'deep uses the frontier tier').choices(effort.options),
    )
    .addOption(new Option('--family <family>', "against the peer's own").choices(family.options))
    .addOption(new Option('--reviewer <name>', 'this reviewer and no other').conflicts('family'))
    .option('--send', 'mail the findings to the peer')
    .action(async (name: string, { json, ...order }: ReviewOptions) => {
      const review = await withPeer(name, async (engine, peer) => {
        const { id, reviewer } = await engine.call('review.start', { ...order, peer: peer.id })
        if (process.stderr.isTTY) console.error(visibleText(`${reviewer} is reviewing ${name}…`))
        return awaitReview(engine, id)
      })
      printReview({ json }, review)
      if (review.verdict !== 'FAILED') return
      const why = `${review.reasons.join('; ')}. ${excerpt(review.failure ?? '', 200)}`
      throw new Refusal('failed', `The review did not run: ${why.trimEnd()}`)
    })

  const reviews = program.command('reviews').description('list, read, send or cancel reviews')
  defaultCommand(reviews, 'ls', 'list the latest, newest first')
    .option('--peer <name>', "only this peer's")
    .action(async (options: JsonOption & { peer?: string }) => {
      const found = await withEngine(async (engine) => {
        const peer = options.peer && (await fetchPeer(engine, options.peer)).id
        return engine.call('review.list', { peer })
      })
      const rows = found.map((one) => [
        one.id,
        one.peerName,
        one.reviewer,
        one.verdict ?? 'running',
        excerpt(one.goal, 60),
      ])
      const text = table(
        ['ID', 'PEER', 'REVIEWER', 'VERDICT', 'GOAL'],
        rows,
        'No reviews yet. Ask with: muster review NAME',
      )
      print(options, found, text)
    })
  dataCommand(reviews, 'show <id>', 'print its findings').action(
    async (id: string, options: JsonOption) =>
      printReview(options, await withEngine((engine) => engine.call('review.get', { id }))),
  )
  dataCommand(reviews, 'send <id>', 'mail its findings to the peer').action(
    async (id: string, options: JsonOption) => {
      const review = await withEngine((engine) => engine.call('review.send', { id }))
      print(options, review, `Sent to ${review.peerName}.`)
    },
  )
  dataCommand(reviews, 'cancel <id>', 'end one that runs').action(
    async (id: string, options: JsonOption) => {
      await withEngine((engine) => engine.call('review.cancel', { id }))
      print(options, { id }, 'Cancelled.')
    },
  )

  const reviewers = program.command('reviewers').description('list or register reviewers')
  defaultCommand(reviewers, 'ls', 'list them').action(async (options: JsonOption) =>
    printReviewers(options, await withEngine((engine) => engine.call('reviewer.list', {}))),
  )
  dataCommand(reviewers, 'add <name> [command...]', 'register the program that follows --')
    .requiredOption('--family <family>', 'its model family, such as anthropic, openai or google')
    .option('--model <model>', 'what {model} in the command stands for')
    .option('--normal-effort <value>', 'what {effort} stands for in a normal review')
    .option('--deep-effort <value>', 'and in a deep one')
    .option('--replace', 'replace your reviewer of that name')
    .action(async (name: string, words: string[], options: ReviewerOptions, command: Command) => {
      checkUsage(words, {}, command)
      const { normalEffort, deepEffort, model, replace } = options
      const normal = normalEffort ?? deepEffort
      const entry = parseOrRefuse(ReviewerEntry, {
        family: options.family,
        command: words,
        model,
        effort: normal === undefined ? null : { normal, deep: deepEffort ?? normal },
      })
      const params = { name, entry, replace }
      printReviewers(options, await withEngine((engine) => engine.call('reviewer.add', params)))
    })
  dataCommand(reviewers, 'rm <name>', 'remove one of your own').action(
    async (name: string, options: JsonOption) =>
      printReviewers(
        options,
        await withEngine((engine) => engine.call('reviewer.remove', { name })),
      ),
  )
}
