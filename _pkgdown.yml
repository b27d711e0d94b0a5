template:
  bootstrap: 5

articles:
  - title: Analyses
    navbar: ~
    contents: [paralingam, measured, clinical, omics, experiments, repeated]
  - title: How far to trust a graph
    navbar: How far to trust a graph
    contents: [edges, accuracy]
  - title: Other packages, and large tables
    navbar: Other packages, and large tables
    contents: [bnlearn-pcalg, speed]

reference:
  - title: Where to start
    contents:
      - paralingam-package
      - paralingam-tables
  - title: Learn a graph
    contents:
      - additive_lingam
      - sparse_lingam
      - paralingam
      - confounded_lingam
      - multigroup_lingam
      - var_lingam
      - longitudinal_lingam
      - ica_lingam
      - update.paralingam
  - title: State what is known
    contents:
      - prior_knowledge
      - as_prior_knowledge
  - title: Read a fit
    contents:
      - summary.paralingam
      - causal_order
      - variable_types
      - edge_curves
      - determined_variables
      - tidy.paralingam
      - as.data.frame.paralingam
      - confint.paralingam
  - title: Check the model
    contents:
      - check_assumptions
      - check_edges
      - logLik.paralingam
  - title: Measure stability
    contents:
      - bootstrap_lingam
      - tidy.paralingam_bootstrap
      - consensus_graph
  - title: Estimate effects and predict
    contents:
      - total_effects
      - intervention_effects
      - covariate_effects
      - confounding_sensitivity
      - simulate.paralingam
      - predict.paralingam
      - augment.paralingam
  - title: Learn from experiments
    contents:
      - perturbation_effects
      - rank_edges
  - title: Draw
    contents:
      - plot.paralingam
      - plot.paralingam_bootstrap
      - plot.paralingam_consensus
      - plot.paralingam_edge_checks
      - plot.paralingam_effects
      - plot.paralingam_perturbations
  - title: Compare with a known graph
    contents:
      - simulate_lingam
      - compare_graphs
  - title: Convert and export
    contents:
      - as_dagitty
      - graphml
  - title: Use a GPU
    contents:
      - backend_info
