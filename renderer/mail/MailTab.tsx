import { type ReactNode, useMemo } from 'react'
import { Main } from '../app/Main'
import { ConversationList } from './ConversationList'
import { conversationsOf, keyOf } from './conversations'
import { OpenConversation } from './OpenConversation'
import { Overview } from './Overview'
import { SearchResults } from './SearchResults'
import { useMail } from './store'
import './mail.css'
import './frame.css'

export function MailTab(): ReactNode {
  const correspondences = useMail((mail) => mail.correspondences)
  const unread = useMail((mail) => mail.unread)
  const failure = useMail((mail) => mail.failure)
  const search = useMail((mail) => mail.search)
  const openKey = useMail((mail) => mail.open && keyOf(mail.open))
  const conversations = useMemo(
    () => correspondences && conversationsOf(correspondences, unread),
    [correspondences, unread],
  )
  const open = conversations?.find(({ key }) => key === openKey)
  return (
    <Main>
      {failure && (
        <p className="dialog-error" role="alert">
          The mail could not be read. {failure}
        </p>
      )}
      {conversations && (
        <div className="mail">
          <ConversationList conversations={conversations} open={open} />
          {search ? (
            <SearchResults search={search} />
          ) : open ? (
            <OpenConversation key={open.key} conversation={open} />
          ) : (
            <Overview conversations={conversations} />
          )}
        </div>
      )}
    </Main>
  )
}
