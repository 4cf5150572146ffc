import type { ReactNode } from 'react'
import { Audit } from '../audit/Audit'
import { Rules } from '../rules/Rules'
import { Main } from './Main'

export function ApprovalsTab(): ReactNode {
  return (
    <Main>
      <div className="approvals-tab">
        <div>
          <Rules />
          <Audit />
        </div>
      </div>
    </Main>
  )
}
