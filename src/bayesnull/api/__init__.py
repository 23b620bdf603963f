"""The public verbs, which join sources and designs to priors."""
