import { useEffect } from 'react'
import { create } from 'zustand'
import type { Rule } from '#shared/rule'
import { useClient } from '../bridge'
import { toastError } from './toasts'

export const useRules = create<{ rules: Rule[] | null }>(() => ({ rules: null }))

/** Oldest first, and null before the first answer. After that, `rules.changed` keeps them fresh. */
export function useRuleList(): Rule[] | null {
  const client = useClient()
  useEffect(() => {
    client?.call('rule.list', {}).then((rules) => useRules.setState({ rules }), toastError)
  }, [client])
  return useRules((state) => state.rules)
}
