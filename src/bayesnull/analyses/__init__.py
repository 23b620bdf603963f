"""What joins tables to priors."""
