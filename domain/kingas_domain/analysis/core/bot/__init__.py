"""The club bot on bit sets, with the weights of `kingas_domain.bot`. It looks at no hand but its own."""
