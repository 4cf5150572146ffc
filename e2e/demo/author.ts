import { messagesIn } from '#adapters/envelope'
import { type Author, currentTurn } from '../model/conversation'
import { AGENTS, ON_MAIL, spoken } from './cast'

const OFF_SCRIPT = `This is the demo, so my replies are scripted and I cannot act on that. The terminal \
and the agent are real: with your own login, a model would answer here.`

/** Plays each agent's part, and is frank about it when the visitor leaves the script. */
export function demoAuthor(folderOf: (branch: string) => string): Author {
  return ({ history, toolResults }) => {
    const refusal = toolResults.find(({ isError }) => isError)
    const { prompt, step } = currentTurn(history)
    const agent = AGENTS.find(({ task }) => prompt.includes(task))
    if (agent && refusal) {
      return spoken(`Understood, I will stop here. I was told:\n\n> ${refusal.text.split('\n')[0]}`)
    }
    const [letter] = messagesIn(prompt)
    const replies =
      agent?.replies(folderOf(agent.branch)) ?? (letter && ON_MAIL.get(letter.body)?.(letter.id))
    return replies?.[step] ?? spoken(OFF_SCRIPT)
  }
}
