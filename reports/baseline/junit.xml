<?xml version="1.0" encoding="utf-8"?>
<testsuites name="lp-certify">
  <testsuite name="certify.project and the claims of two papers" tests="1638" failures="0" errors="0" skipped="0">
    <properties>
      <property name="headline" value="Certified" />
    </properties>
    <testcase classname="agreement" name="agreement (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="agreement" name="agreement (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="feasibility" name="feasibility (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="kkt" name="kkt (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="least-multiplier" name="least-multiplier (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="multiplier-norm" name="multiplier-norm (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="top-s" name="top-s (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="top-s" name="top-s (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="clipping" name="clipping (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="clipping" name="clipping (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="variational-inequality" name="variational-inequality (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="idempotence" name="idempotence (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="firm-non-expansiveness" name="firm-non-expansiveness (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="pathwise-monotonicity" name="pathwise-monotonicity (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="sign-symmetry" name="sign-symmetry (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="permutation-symmetry" name="permutation-symmetry (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0.1, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0.5, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0.9, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1.000000001, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1.1, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1.37, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 2, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 100, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1e7, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = inf, dtype = float64, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 0.5, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 1.5, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = 3, dtype = float32, examples = 100)" />
    <testcase classname="scale-symmetry" name="scale-symmetry (p = inf, dtype = float32, examples = 100)" />
    <testcase classname="set-agreement" name="set-agreement (region = simplex, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = simplex:cap=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = sphere:p=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = sphere:p=2, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = box:lower=0,upper=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = orthant, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = halfspace:normal=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = hyperplane:normal=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = soc, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = monotone:lower=0,upper=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = psd, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=1.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=inf, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=inf, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=inf, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:center=0,p=0, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:center=0,p=0.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=0, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=0.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=0, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=0.5, operator = projection, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=1, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=1.5, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=inf, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1.5, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=inf, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1.5, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=inf, operator = prox, dtype = float64, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = simplex, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = simplex:cap=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = sphere:p=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = sphere:p=2, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = box:lower=0,upper=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = orthant, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = halfspace:normal=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = hyperplane:normal=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = soc, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = monotone:lower=0,upper=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = psd, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=1.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,center=0,p=inf, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=inf, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=inf, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:center=0,p=0, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:center=0,p=0.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=0, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=0.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=0, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=0.5, operator = projection, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=1, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=1.5, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = ball:weights=1,p=inf, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=1.5, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = group:p=inf, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=1.5, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="set-agreement" name="set-agreement (region = schatten:p=inf, operator = prox, dtype = float32, examples = 20)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = ball:p=1.5, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = simplex:total=1, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = ball:p=1, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = ball:p=2, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = ball:p=4, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = ball:p=inf, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = monotone, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="stein-estimate-unbiased" name="stein-estimate-unbiased (region = soc, d = 6, sigma = 0.1, draws = 300000)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 30, sigma = 0.00037)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 30, sigma = 0.0065)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 30, sigma = 0.114)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 30, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1e6, sigma = 3.33e-13)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1e6, sigma = 6.06e-9)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1e6, sigma = 0.00011)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 0.5, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 30, sigma = 0.0111)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 30, sigma = 0.0627)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 30, sigma = 0.354)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 30, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1e6, sigma = 3.33e-7)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1e6, sigma = 6.06e-5)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1e6, sigma = 0.011)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 30, sigma = 0.0345)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 30, sigma = 0.517)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 30, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1e6, sigma = 3.33e-5)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.5, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 30, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 30, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 30, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 30, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1e6, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1e6, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1e6, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = inf, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1, sigma = 0.333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1, sigma = 0.606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1, sigma = 1.1)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 30, sigma = 0.0609)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 30, sigma = 0.195)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 30, sigma = 0.624)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 30, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1e6, sigma = 0.000333)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1e6, sigma = 0.00606)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1e6, sigma = 0.11)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 2, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.06, d = 1000, sigma = 0.022929)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.06, d = 1000, sigma = 0.35561)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.1265, d = 1000, sigma = 0.027789)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.1265, d = 1000, sigma = 0.35561)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.02, d = 1e9, sigma = 1.7948e-5)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.02, d = 1e9, sigma = 0.21455)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.046, d = 1e9, sigma = 2.311e-5)" />
    <testcase classname="mle-order-optimal" name="mle-order-optimal (p = 1.046, d = 1e9, sigma = 0.21455)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 0.5, d = 1e6, sigma = 3.33e-13)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 0.5, d = 1e6, sigma = 6.06e-9)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 0.5, d = 1e6, sigma = 0.00011)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 0.5, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1, d = 1e6, sigma = 3.33e-7)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1, d = 1e6, sigma = 6.06e-5)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1, d = 1e6, sigma = 0.011)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.5, d = 1e6, sigma = 3.33e-5)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.5, d = 1e6, sigma = 2)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.06, d = 1000, sigma = 0.022929)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.06, d = 1000, sigma = 0.35561)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.1265, d = 1000, sigma = 0.027789)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.1265, d = 1000, sigma = 0.35561)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.02, d = 1e9, sigma = 1.7948e-5)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.02, d = 1e9, sigma = 0.21455)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.046, d = 1e9, sigma = 2.311e-5)" />
    <testcase classname="mle-order-optimal-sharp" name="mle-order-optimal-sharp (p = 1.046, d = 1e9, sigma = 0.21455)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 10, s = 1, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 10, s = 6, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 1000, s = 1, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 1000, s = 501, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 1e9, s = 1, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sparse" name="mle-order-optimal-sparse (d = 1e9, s = 500000001, sigma = 0.5)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1, d = 200, sigma = 0.05, k = 1, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1, d = 200, sigma = 0.05, k = 200, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1.5, d = 200, sigma = 0.005, k = 1, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1.5, d = 200, sigma = 0.005, k = 200, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1.5, d = 200, sigma = 0.5, k = 1, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 1.5, d = 200, sigma = 0.5, k = 200, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 4, d = 200, sigma = 0.3, k = 1, draws = 5000)" />
    <testcase classname="mle-order-optimal-sampled" name="mle-order-optimal-sampled (p = 4, d = 200, sigma = 0.3, k = 200, draws = 5000)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.125, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.25, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.375, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.5, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.625, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.75, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 1.875, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 2, d = 1e9, levels = 10)" />
    <testcase classname="competitive-ratio-map" name="competitive-ratio-map (p = 2.125, d = 1e9, levels = 10)" />
    <testcase classname="figure-2-continued" name="figure-2-continued (panel = a, k = 1, stride = 1)" />
    <testcase classname="figure-2-continued" name="figure-2-continued (panel = b, k = √d, stride = 1)" />
    <testcase classname="competitive-ratio-grows" name="competitive-ratio-grows (path = p = 1.5; σ = d^(-1/3), sizes = 4)" />
    <testcase classname="competitive-ratio-grows" name="competitive-ratio-grows (path = p = 1.5; σ = d^(-0.45), sizes = 4)" />
    <testcase classname="competitive-ratio-grows" name="competitive-ratio-grows (path = p = 1 + (log d)^(-1/4); σ = d^(-1/q), sizes = 4)" />
    <testcase classname="competitive-ratio-grows" name="competitive-ratio-grows (path = p = 1.3; σ = d^(-0.4), sizes = 4)" />
    <testcase classname="competitive-ratio-grows" name="competitive-ratio-grows (path = p = 1.25; σ = d^(-1/5), sizes = 4)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.5, d = 1e9, sigma = 0.001, k = 1, factor = 8)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.5, d = 1e15, sigma = 1e-5, k = 1, factor = 70)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.5, d = 1e6, sigma = 0.01, k = 1, factor = 2.9)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.5, d = 1e12, sigma = 1e-6, k = 1e6, factor = 2.9)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.3, d = 1e15, sigma = 0.0003, k = 1, factor = 52)" />
    <testcase classname="mle-suboptimal" name="mle-suboptimal (p = 1.8, d = 1e15, sigma = 2e-7, k = 1, factor = 6)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 30, sigma = 0.0111)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 30, sigma = 0.0627)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 30, sigma = 0.354)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1e6, sigma = 3.33e-7)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1e6, sigma = 6.06e-5)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1e6, sigma = 0.011)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 30, sigma = 0.0345)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 30, sigma = 0.134)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 30, sigma = 0.517)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1e6, sigma = 3.33e-5)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1e6, sigma = 0.0013)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1e6, sigma = 0.0511)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 1.5, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 30, sigma = 0.0609)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 30, sigma = 0.195)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 30, sigma = 0.624)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1e6, sigma = 0.000333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1e6, sigma = 0.00606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1e6, sigma = 0.11)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = 2, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 30, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 30, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 30, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1e6, sigma = 0.333)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1e6, sigma = 0.606)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1e6, sigma = 1.1)" />
    <testcase classname="minimax-rate-lower-bound" name="minimax-rate-lower-bound (p = inf, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 30, sigma = 0.0111)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 30, sigma = 0.0627)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 30, sigma = 0.354)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1e6, sigma = 3.33e-7)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1e6, sigma = 6.06e-5)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1e6, sigma = 0.011)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 30, sigma = 0.0345)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 30, sigma = 0.134)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 30, sigma = 0.517)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1e6, sigma = 3.33e-5)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1e6, sigma = 0.0013)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1e6, sigma = 0.0511)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 1.5, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 30, sigma = 0.0609)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 30, sigma = 0.195)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 30, sigma = 0.624)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1e6, sigma = 0.000333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1e6, sigma = 0.00606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1e6, sigma = 0.11)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = 2, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 30, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 30, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 30, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1e6, sigma = 0.333)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1e6, sigma = 0.606)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1e6, sigma = 1.1)" />
    <testcase classname="minimax-rate-upper-bound" name="minimax-rate-upper-bound (p = inf, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 30, sigma = 0.0111)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 30, sigma = 0.0627)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 30, sigma = 0.354)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 30, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1e6, sigma = 3.33e-7)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1e6, sigma = 6.06e-5)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1e6, sigma = 0.011)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 30, sigma = 0.0345)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 30, sigma = 0.134)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 30, sigma = 0.517)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 30, sigma = 2)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1e6, sigma = 3.33e-5)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1e6, sigma = 0.0013)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1e6, sigma = 0.0511)" />
    <testcase classname="minimax-sparsity-lower-bound" name="minimax-sparsity-lower-bound (p = 1.5, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-lower-bound-everywhere" name="minimax-rate-lower-bound-everywhere" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 2, sigma = 1.1346, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 2, sigma = 3.6371, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 2, sigma = 1.3584, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 2, sigma = 4.5824, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 2, sigma = 1.4142, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 2, sigma = 5, draws = 50000)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 45, sigma = 0.67527, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 45, sigma = 2.1647, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 45, sigma = 0.48117, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 45, sigma = 1.6232, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 45, sigma = 0.29814, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 45, sigma = 1.0541, draws = 11111)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 1000, sigma = 0.40273, draws = 500)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.2, d = 1000, sigma = 1.291, draws = 500)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 1000, sigma = 0.17115, draws = 500)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 1.5, d = 1000, sigma = 0.57735, draws = 500)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 1000, sigma = 0.063246, draws = 500)" />
    <testcase classname="spike-halved-on-event" name="spike-halved-on-event (p = 2, d = 1000, sigma = 0.22361, draws = 500)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.208, d = 45, sigma = 2.1544)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.5, d = 45, sigma = 1.6232)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 2, d = 45, sigma = 1.0541)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.1265, d = 1000, sigma = 1.5429)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.5, d = 1000, sigma = 0.57735)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 2, d = 1000, sigma = 0.22361)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.0675, d = 1e6, sigma = 1.0497)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.5, d = 1e6, sigma = 0.057735)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 2, d = 1e6, sigma = 0.0070711)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.0281, d = 1e15, sigma = 0.64284)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 1.5, d = 1e15, sigma = 5.7735e-5)" />
    <testcase classname="spike-event-probability" name="spike-event-probability (p = 2, d = 1e15, sigma = 2.2361e-7)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.208, d = 45, sigma = 2.1544, draws = 100000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 2, d = 45, sigma = 1.0541, draws = 100000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.1265, d = 1000, sigma = 1.5429, draws = 10000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 2, d = 1000, sigma = 0.22361, draws = 10000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.5, d = 45, sigma = 1000, draws = 100000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.8, d = 10000, sigma = 0.11121, draws = 1000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.5, d = 1e12, sigma = 0.00057735)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.6, d = 100000, sigma = 0.081661, draws = 100)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.9, d = 10000, sigma = 0.087702, draws = 1000)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.3, d = 1e15, sigma = 0.0016598)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.7, d = 1e9, sigma = 0.0012631)" />
    <testcase classname="spike-lower-bound" name="spike-lower-bound (p = 1.8, d = 1e18, sigma = 6.6667e-8)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.8, d = 10000, sigma = 0.11121, draws = 1000)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.5, d = 1e12, sigma = 0.00057735)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.6, d = 100000, sigma = 0.081661, draws = 100)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.9, d = 10000, sigma = 0.087702, draws = 1000)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.3, d = 1e15, sigma = 0.0016598)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.7, d = 1e9, sigma = 0.0012631)" />
    <testcase classname="spike-lower-bound-sharp" name="spike-lower-bound-sharp (p = 1.8, d = 1e18, sigma = 6.6667e-8)" />
    <testcase classname="spike-lower-bound-everywhere" name="spike-lower-bound-everywhere" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.4191, d = 4, sigma = 0.37647, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.4191, d = 4, sigma = 3.7647, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.4191, d = 4, sigma = 56.847, k = 1, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 4, sigma = 0.39685, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 4, sigma = 3.9685, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 4, sigma = 59.924, k = 1, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 4, sigma = 0.49826, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 4, sigma = 4.9826, k = 2, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 4, sigma = 75.237, k = 1, draws = 100000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.1265, d = 1000, sigma = 0.0021716, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.1265, d = 1000, sigma = 0.021716, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.1265, d = 1000, sigma = 0.32792, k = 60, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 1000, sigma = 0.01, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 1000, sigma = 0.1, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 1000, sigma = 1.51, k = 6, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 1000, sigma = 0.031079, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 1000, sigma = 0.31079, k = 500, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 1000, sigma = 4.6929, k = 1, draws = 10000)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.0799, d = 100000, sigma = 2.3443e-5, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.0799, d = 100000, sigma = 0.00023443, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.0799, d = 100000, sigma = 0.0035399, k = 6940, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 100000, sigma = 0.00046416, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 100000, sigma = 0.0046416, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.5, d = 100000, sigma = 0.070088, k = 551, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 100000, sigma = 0.0030721, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 100000, sigma = 0.030721, k = 50000, draws = 100)" />
    <testcase classname="sparse-lower-bound" name="sparse-lower-bound (p = 1.99, d = 100000, sigma = 0.46389, k = 1, draws = 100)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.5, d = 10000, sigma = 0.032317, k = 3, draws = 1000)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.5, d = 1e12, sigma = 1e-6, k = 1e6)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.3, d = 100000, sigma = 0.028502, k = 6, draws = 100)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.7, d = 100000, sigma = 0.0068703, k = 4, draws = 100)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.2, d = 1e15, sigma = 3.1623e-7, k = 1e6)" />
    <testcase classname="sparse-lower-bound-sharp" name="sparse-lower-bound-sharp (p = 1.8, d = 1e18, sigma = 3e-9, k = 50806)" />
    <testcase classname="sparse-lower-bound-everywhere" name="sparse-lower-bound-everywhere" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ball:p=1.5,d=20, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = box:2,1,0.25x10, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ellipsoid:3,0.5x15, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = weighted:p=4,2,0.5x5, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = orthant:d=8, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = monotone:d=12, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = box:1, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ball:p=1,d=60, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ball:p=1.1,d=50, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ball:p=2,d=2, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = ball:p=6,d=20, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = weighted:p=1,3,1x9, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = weighted:p=1.5,2,1,0.1x4, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax" name="set-variance-below-minimax (region = monotone:d=60, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = ball:p=1.5,d=1000, mean = tip, sigma = 0.1, draws = 4000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = ellipsoid:3,0.5x15, mean = tip, sigma = 0.25, draws = 4000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = ball:p=1,d=100, mean = tip, sigma = 0.25, draws = 4000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = box:2,1,0.1x30, mean = tip, sigma = 0.5, draws = 4000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = ball:p=1.1,d=50, mean = tip, sigma = 0.25, draws = 4000)" />
    <testcase classname="set-variance-below-minimax-sharp" name="set-variance-below-minimax-sharp (region = ball:p=4,d=100, mean = tip, sigma = 1, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = ball:p=1.5,d=1000, mean = centre, sigma = 0.1, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = ellipsoid:3,0.5x15, mean = centre, sigma = 0.25, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = ball:p=1,d=100, mean = centre, sigma = 0.25, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = box:2,1,0.1x30, mean = centre, sigma = 0.5, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = ball:p=1.1,d=50, mean = centre, sigma = 0.25, draws = 4000)" />
    <testcase classname="origin-risk-below-minimax" name="origin-risk-below-minimax (region = ball:p=4,d=100, mean = centre, sigma = 1, draws = 4000)" />
    <testcase classname="spike-bias-above-minimax" name="spike-bias-above-minimax (p = 1.5, d = 10000, sigma = 0.046416, draws = 500)" />
    <testcase classname="spike-bias-above-minimax" name="spike-bias-above-minimax (p = 1.6, d = 10000, sigma = 0.031623, draws = 500)" />
    <testcase classname="spike-bias-above-minimax" name="spike-bias-above-minimax (p = 1.4, d = 100000, sigma = 0.037276, draws = 50)" />
    <testcase classname="spike-bias-above-minimax" name="spike-bias-above-minimax (p = 1.5, d = 100000, sigma = 0.021544, draws = 50)" />
    <testcase classname="spike-bias-above-minimax" name="spike-bias-above-minimax (p = 1.6, d = 100000, sigma = 0.013335, draws = 50)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ball:p=1.5,d=20, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = box:2,1,0.25x10, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ellipsoid:3,0.5x15, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = weighted:p=4,2,0.5x5, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = orthant:d=8, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = monotone:d=12, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = box:1, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ball:p=1,d=60, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ball:p=1.1,d=50, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ball:p=2,d=2, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = ball:p=6,d=20, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = weighted:p=1,3,1x9, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = weighted:p=1.5,2,1,0.1x4, draws = 10000)" />
    <testcase classname="set-error-below-noise-and-diameter" name="set-error-below-noise-and-diameter (region = monotone:d=60, draws = 10000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ball:p=1.5,d=20, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = box:2,1,0.25x10, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ellipsoid:3,0.5x15, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = weighted:p=4,2,0.5x5, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = orthant:d=8, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = monotone:d=12, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = box:1, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ball:p=1,d=60, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ball:p=1.1,d=50, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ball:p=2,d=2, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = ball:p=6,d=20, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = weighted:p=1,3,1x9, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = weighted:p=1.5,2,1,0.1x4, mean = tip, sigma = 0.25, draws = 6000)" />
    <testcase classname="set-risk-below-local-width" name="set-risk-below-local-width (region = monotone:d=60, mean = deep inside, sigma = 0.25, draws = 6000)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.1, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.1, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.1, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.5, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.5, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 1.5, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 2, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 2, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 2, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 4, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 4, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = 4, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = inf, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = inf, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width" name="ball-worst-risk-below-local-width (p = inf, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.1, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.1, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.1, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.5, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.5, d = 100, sigma = 0.2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 1.5, d = 100, sigma = 2, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 2, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = 4, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="ball-worst-risk-below-local-width-sharp" name="ball-worst-risk-below-local-width-sharp (p = inf, d = 100, sigma = 0.02, draws = 300)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 2, s = 1, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 2, s = 2, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 5, s = 1, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 5, s = 2, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 5, s = 3, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 5, s = 5, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 30, s = 1, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 30, s = 5, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 30, s = 15, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 30, s = 30, draws = 16666)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 500, s = 1, draws = 1000)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 500, s = 22, draws = 1000)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 500, s = 250, draws = 1000)" />
    <testcase classname="hard-sparse-error" name="hard-sparse-error (d = 500, s = 500, draws = 1000)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1, s = 1)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 3, s = 1)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 3, s = 2)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 3, s = 3)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1000, s = 1)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1000, s = 32)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1000, s = 500)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1000, s = 1000)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e6, s = 1)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e6, s = 1000)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e6, s = 500000)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e6, s = 1e6)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e15, s = 1)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e15, s = 31622777)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e15, s = 5e14)" />
    <testcase classname="hard-sparse-risk" name="hard-sparse-risk (d = 1e15, s = 1e15)" />
    <testcase classname="hard-sparse-risk-sharp" name="hard-sparse-risk-sharp (d = 1000, s = 1)" />
    <testcase classname="hard-sparse-risk-sharp" name="hard-sparse-risk-sharp (d = 1e6, s = 1)" />
    <testcase classname="hard-sparse-risk-sharp" name="hard-sparse-risk-sharp (d = 1e6, s = 1000)" />
    <testcase classname="hard-sparse-risk-sharp" name="hard-sparse-risk-sharp (d = 1e15, s = 1)" />
    <testcase classname="hard-sparse-risk-sharp" name="hard-sparse-risk-sharp (d = 1e15, s = 31622777)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 2, sigma = 0.03125)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 2, sigma = 0.15497)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 1e9, sigma = 1e-45)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 1e9, sigma = 1.4648e-23)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.2, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 2, sigma = 0.25)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 2, sigma = 0.43833)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 1e9, sigma = 1e-18)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 1e9, sigma = 4.632e-10)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.5, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 2, sigma = 0.49651)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 2, sigma = 0.61772)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 1e9, sigma = 8.1113e-10)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 1e9, sigma = 1.3192e-5)" />
    <testcase classname="weak-ball-variational-rate" name="weak-ball-variational-rate (p = 0.99, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 2, sigma = 0.03125)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 2, sigma = 0.15497)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 1e9, sigma = 1e-45)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 1e9, sigma = 1.4648e-23)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.2, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 2, sigma = 0.25)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 2, sigma = 0.43833)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 1e9, sigma = 1e-18)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 1e9, sigma = 4.632e-10)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 2, sigma = 0.49651)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 2, sigma = 0.61772)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 1e9, sigma = 8.1113e-10)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 1e9, sigma = 1.3192e-5)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.99, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 1000, sigma = 1e-9)" />
    <testcase classname="weak-ball-risk" name="weak-ball-risk (p = 0.5, d = 1000, sigma = 10)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 3, d = 10000, sigma = 50, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1, d = 10000, sigma = 5, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1.5, d = 10000, sigma = 2.5e-5, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1.5, d = 10000, sigma = 150, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 0.5, d = 10000, sigma = 5, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 3, d = 1e9, sigma = 50, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1, d = 1e9, sigma = 5, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1.5, d = 1e9, sigma = 2.5e-5, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 1.5, d = 1e9, sigma = 150, radius = 250)" />
    <testcase classname="mle-order-optimal-any-radius" name="mle-order-optimal-any-radius (p = 0.5, d = 1e9, sigma = 5, radius = 250)" />
    <testcase classname="mle-scales-with-radius" name="mle-scales-with-radius (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="mle-scales-with-radius" name="mle-scales-with-radius (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="mle-scales-with-radius" name="mle-scales-with-radius (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="competitive-ratio-grows-any-radius" name="competitive-ratio-grows-any-radius (path = p = 1.7; σ = 2; r = d^0.4, sizes = 4)" />
    <testcase classname="competitive-ratio-grows-any-radius" name="competitive-ratio-grows-any-radius (path = p = 1 + (log d)^(-1/4); σ = 1; r = d^(1/q), sizes = 4)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 3, d = 10000, sigma = 1.34, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1, d = 10000, sigma = 0.134, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1.5, d = 10000, sigma = 6.71e-7, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1.5, d = 10000, sigma = 4.02, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 0.5, d = 10000, sigma = 0.134, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 3, d = 1e9, sigma = 1.34, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1, d = 1e9, sigma = 0.134, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1.5, d = 1e9, sigma = 6.71e-7, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 1.5, d = 1e9, sigma = 4.02, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 0.5, d = 1e9, sigma = 0.134, radius = 0.3, n = 500)" />
    <testcase classname="mle-order-optimal-n-samples" name="mle-order-optimal-n-samples (p = 0, d = 10000, sigma = 2, radius = 12, n = 500)" />
    <testcase classname="n-sample-mle-projects-the-mean" name="n-sample-mle-projects-the-mean (p = 1, dtype = float64, examples = 100)" />
    <testcase classname="n-sample-mle-projects-the-mean" name="n-sample-mle-projects-the-mean (p = 1.5, dtype = float64, examples = 100)" />
    <testcase classname="n-sample-mle-projects-the-mean" name="n-sample-mle-projects-the-mean (p = 3, dtype = float64, examples = 100)" />
    <testcase classname="competitive-ratio-grows-n-samples" name="competitive-ratio-grows-n-samples (path = p = 1.4; σ = 3; r = 0.5; n = 36 d^0.55, sizes = 4)" />
    <testcase classname="competitive-ratio-grows-n-samples" name="competitive-ratio-grows-n-samples (path = p = 1 + (log d)^(-1/4); σ = r = 1; n = d^(2/q), sizes = 4)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.1, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.1, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.1, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.5, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.5, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.5, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.9, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.9, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.9, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.99, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.99, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-basic-inequality" name="weak-ball-basic-inequality (p = 0.99, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.1, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.1, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.1, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.5, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.5, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.5, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.9, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.9, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.9, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.99, d = 2, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.99, d = 10, draws = 10000)" />
    <testcase classname="weak-ball-error" name="weak-ball-error (p = 0.99, d = 100, draws = 1000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.1, d = 2, k = 1, sigma = 2, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.1, d = 20, k = 1, sigma = 0.1, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.1, d = 20, k = 3, sigma = 0.5, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.5, d = 2, k = 1, sigma = 2, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.5, d = 20, k = 1, sigma = 0.1, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.5, d = 20, k = 3, sigma = 0.5, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.9, d = 2, k = 1, sigma = 2, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.9, d = 20, k = 1, sigma = 0.1, draws = 30000)" />
    <testcase classname="weak-ball-risk-at-witness" name="weak-ball-risk-at-witness (p = 0.9, d = 20, k = 3, sigma = 0.5, draws = 30000)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.2, d = 1000, sigma = 1.8858e-8)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.2, d = 1e6, sigma = 5.0971e-16)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.2, d = 1e9, sigma = 1.4648e-23)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.5, d = 1000, sigma = 0.00059633)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.5, d = 1e6, sigma = 5.0971e-7)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.5, d = 1e9, sigma = 4.632e-10)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.99, d = 1000, sigma = 0.018211)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.99, d = 1e6, sigma = 0.00047535)" />
    <testcase classname="weak-ball-worst-risk" name="weak-ball-worst-risk (p = 0.99, d = 1e9, sigma = 1.3192e-5)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.1, d = 10000, epsilon = 1e-38)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.1, d = 10000, epsilon = 1e-19)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.1, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.1, d = 10000, epsilon = 1)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.5, d = 10000, epsilon = 1e-6)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.5, d = 10000, epsilon = 0.001)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.5, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.5, d = 10000, epsilon = 1)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.99, d = 10000, epsilon = 0.0091116)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.99, d = 10000, epsilon = 0.095455)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.99, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-ball-holds-sparse-hull" name="weak-ball-holds-sparse-hull (p = 0.99, d = 10000, epsilon = 1)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.1, d = 400, epsilon = 1.9073e-25, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.1, d = 400, epsilon = 4.3673e-13, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.1, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.1, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.5, d = 400, epsilon = 0.000125, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.5, d = 400, epsilon = 0.01118, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.5, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.5, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.99, d = 400, epsilon = 0.047064, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.99, d = 400, epsilon = 0.21694, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.99, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-ball-block-norms" name="weak-ball-block-norms (p = 0.99, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.1, d = 400, epsilon = 1.9073e-25, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.1, d = 400, epsilon = 4.3673e-13, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.1, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.1, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.5, d = 400, epsilon = 0.000125, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.5, d = 400, epsilon = 0.01118, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.5, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.5, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.99, d = 400, epsilon = 0.047064, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.99, d = 400, epsilon = 0.21694, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.99, d = 400, epsilon = 0.999, draws = 2500)" />
    <testcase classname="weak-supremum-sandwich" name="weak-supremum-sandwich (p = 0.99, d = 400, epsilon = 1, draws = 2500)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.1, d = 10000, epsilon = 1e-38)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.1, d = 10000, epsilon = 1e-19)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.1, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.1, d = 10000, epsilon = 1)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.5, d = 10000, epsilon = 1e-6)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.5, d = 10000, epsilon = 0.001)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.5, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.5, d = 10000, epsilon = 1)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.99, d = 10000, epsilon = 0.0091116)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.99, d = 10000, epsilon = 0.095455)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.99, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-supremum-second-moment" name="weak-supremum-second-moment (p = 0.99, d = 10000, epsilon = 1)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 2, sigma = 0.50344)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 2, sigma = 0.76852)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 10000, sigma = 0.00010955)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 10000, sigma = 0.31295)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 1e15, sigma = 1.4077e-15)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.01, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 2, sigma = 0.62996)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 2, sigma = 0.76852)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 10000, sigma = 0.0021544)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 10000, sigma = 0.31295)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 1e15, sigma = 1e-10)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.5, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 2, sigma = 0.70588)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 2, sigma = 0.76852)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 10000, sigma = 0.0097712)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 10000, sigma = 0.31295)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 1e15, sigma = 2.8994e-8)" />
    <testcase classname="dual-norm-risk-bound" name="dual-norm-risk-bound (p = 1.99, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.01, d = 1e6, sigma = 0.00054579)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.01, d = 1e6, sigma = 0.2598)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.01, d = 1e15, sigma = 1.5367e-8)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.01, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.5, d = 1e6, sigma = 0.0050971)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.5, d = 1e6, sigma = 0.2598)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.5, d = 1e15, sigma = 4.0957e-6)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.5, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.9, d = 1e6, sigma = 0.013439)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.9, d = 1e6, sigma = 0.2598)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.9, d = 1e15, sigma = 4.6233e-5)" />
    <testcase classname="dual-norm-risk-bound-sharp" name="dual-norm-risk-bound-sharp (p = 1.9, d = 1e15, sigma = 0.16774)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 100, sigma = 0.015199, k = 100, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 100, sigma = 0.080124, k = 10, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 100, sigma = 0.42238, k = 1, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 2000, sigma = 0.00099785, k = 2000, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 2000, sigma = 0.018446, k = 45, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.1, d = 2000, sigma = 0.34098, k = 1, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 100, sigma = 0.046416, k = 100, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 100, sigma = 0.14002, k = 10, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 100, sigma = 0.42238, k = 1, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 2000, sigma = 0.0062996, k = 2000, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 2000, sigma = 0.046347, k = 45, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.5, d = 2000, sigma = 0.34098, k = 1, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 100, sigma = 0.088587, k = 100, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 100, sigma = 0.19344, k = 10, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 100, sigma = 0.42238, k = 1, draws = 20000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 2000, sigma = 0.018307, k = 2000, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 2000, sigma = 0.079008, k = 45, draws = 1000)" />
    <testcase classname="dual-norm-risk-at-witness" name="dual-norm-risk-at-witness (p = 1.9, d = 2000, sigma = 0.34098, k = 1, draws = 1000)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 44, r = 2)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 44, r = 5)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 44, r = 7.5684)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 45, r = 2)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 45, r = 5)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 45, r = 7.6133)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1000, r = 2)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1000, r = 5)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1000, r = 13.816)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e6, r = 2)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e6, r = 5)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e6, r = 27.631)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e15, r = 2)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e15, r = 5)" />
    <testcase classname="noise-norm-median" name="noise-norm-median (d = 1e15, r = 69.078)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 4, delta = 5.6953e-6, sigma = 37.712)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 4, delta = 0.012923, sigma = 10.403)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 4, delta = 0.0016875, sigma = 53.333)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 4, delta = 0.075191, sigma = 15.044)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 4, delta = 0.0091119, sigma = 71.408)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 4, delta = 0.13801, sigma = 19.709)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 7, delta = 5.6953e-6, sigma = 23.657)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 7, delta = 0.012923, sigma = 6.526)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 7, delta = 0.0016875, sigma = 36.726)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 7, delta = 0.075191, sigma = 10.359)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 7, delta = 0.0091119, sigma = 53.19)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 7, delta = 0.13801, sigma = 14.681)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 1e9, delta = 5.6953e-6, sigma = 3.7862e-6)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.2, d = 1e9, delta = 0.012923, sigma = 1.0445e-6)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 1e9, delta = 0.0016875, sigma = 0.00013439)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.5, d = 1e9, delta = 0.075191, sigma = 3.7908e-5)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 1e9, delta = 0.0091119, sigma = 0.0027151)" />
    <testcase classname="sparse-witness-fits" name="sparse-witness-fits (p = 1.9, d = 1e9, delta = 0.13801, sigma = 0.00074936)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 4, delta = 5.6953e-6, sigma = 37.712, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 4, delta = 0.012923, sigma = 10.403, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 4, delta = 0.0016875, sigma = 53.333, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 4, delta = 0.075191, sigma = 15.044, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 4, delta = 0.0091119, sigma = 71.408, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 4, delta = 0.13801, sigma = 19.709, draws = 20000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 103, delta = 5.6953e-6, sigma = 2.5167, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 103, delta = 0.012923, sigma = 0.69427, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 103, delta = 0.0016875, sigma = 6.1162, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 103, delta = 0.075191, sigma = 1.7252, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 103, delta = 0.0091119, sigma = 12.919, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 103, delta = 0.13801, sigma = 3.5657, draws = 19417)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 2000, delta = 5.6953e-6, sigma = 0.21249, draws = 1000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.2, d = 2000, delta = 0.012923, sigma = 0.058619, draws = 1000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 2000, delta = 0.0016875, sigma = 0.84661, draws = 1000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.5, d = 2000, delta = 0.075191, sigma = 0.23881, draws = 1000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 2000, delta = 0.0091119, sigma = 2.7117, draws = 1000)" />
    <testcase classname="sparse-witness-halved" name="sparse-witness-halved (p = 1.9, d = 2000, delta = 0.13801, sigma = 0.74842, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 4, delta = 5.6953e-6, sigma = 37.712, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 4, delta = 0.012923, sigma = 10.403, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 4, delta = 0.0016875, sigma = 53.333, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 4, delta = 0.075191, sigma = 15.044, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 4, delta = 0.0091119, sigma = 71.408, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 4, delta = 0.13801, sigma = 19.709, draws = 20000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 103, delta = 5.6953e-6, sigma = 2.5167, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 103, delta = 0.012923, sigma = 0.69427, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 103, delta = 0.0016875, sigma = 6.1162, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 103, delta = 0.075191, sigma = 1.7252, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 103, delta = 0.0091119, sigma = 12.919, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 103, delta = 0.13801, sigma = 3.5657, draws = 19417)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 2000, delta = 5.6953e-6, sigma = 0.21249, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.2, d = 2000, delta = 0.012923, sigma = 0.058619, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 2000, delta = 0.0016875, sigma = 0.84661, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.5, d = 2000, delta = 0.075191, sigma = 0.23881, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 2000, delta = 0.0091119, sigma = 2.7117, draws = 1000)" />
    <testcase classname="sparse-witness-risk" name="sparse-witness-risk (p = 1.9, d = 2000, delta = 0.13801, sigma = 0.74842, draws = 1000)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 2)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 4)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 6)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 12)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 14)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 100)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 1000)" />
    <testcase classname="order-statistic-chain" name="order-statistic-chain (k = 1e9)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 4, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 4, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 4, t = 0.99)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 7, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 7, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 7, t = 0.99)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 8, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 8, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 8, t = 0.99)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 12, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 12, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 12, t = 0.99)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1000, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1000, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1000, t = 0.99)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1e15, t = 0.01)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1e15, t = 0.5)" />
    <testcase classname="quiet-half-probability" name="quiet-half-probability (d = 1e15, t = 0.99)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=1.5,d=20, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = box:2,1,0.25x10, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ellipsoid:3,0.5x15, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = weighted:p=4,2,0.5x5, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = orthant:d=8, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = monotone:d=12, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = box:1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=1,d=60, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=1.1,d=50, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=2,d=2, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=6,d=20, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = weighted:p=1,3,1x9, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = weighted:p=1.5,2,1,0.1x4, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = monotone:d=60, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = simplex:cap=0.4, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = halfspace:normal=[1,-2,3],offset=-1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = hyperplane:normal=[1,-2,3],offset=1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = soc, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = monotone:lower=0,upper=1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = ball:p=1.5,center=[3,-1,2], examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = group:p=1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = schatten:p=1, examples = 100)" />
    <testcase classname="set-error-grows-with-noise" name="set-error-grows-with-noise (region = psd, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=1.5,d=20, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = box:2,1,0.25x10, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ellipsoid:3,0.5x15, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = weighted:p=4,2,0.5x5, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = orthant:d=8, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = monotone:d=12, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = box:1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=1,d=60, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=1.1,d=50, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=2,d=2, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=6,d=20, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = weighted:p=1,3,1x9, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = weighted:p=1.5,2,1,0.1x4, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = monotone:d=60, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = simplex:cap=0.4, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = halfspace:normal=[1,-2,3],offset=-1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = hyperplane:normal=[1,-2,3],offset=1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = soc, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = monotone:lower=0,upper=1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = ball:p=1.5,center=[3,-1,2], examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = group:p=1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = schatten:p=1, examples = 100)" />
    <testcase classname="set-projection-nonexpansive" name="set-projection-nonexpansive (region = psd, examples = 100)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1.1, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1.1, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1.5, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 1.5, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 2, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 2, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 3, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = 3, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = inf, d = 2, k = 1, sigma = 0.5, nu = 1, draws = 100000)" />
    <testcase classname="monotone-risk" name="monotone-risk (p = inf, d = 20, k = 4, sigma = 0.1, nu = 0.3, draws = 100000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ball:p=1.5,d=20, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = box:2,1,0.25x10, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ellipsoid:3,0.5x15, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = weighted:p=4,2,0.5x5, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = orthant:d=8, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = monotone:d=12, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = box:1, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ball:p=1,d=60, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ball:p=1.1,d=50, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ball:p=2,d=2, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = ball:p=6,d=20, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = weighted:p=1,3,1x9, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = weighted:p=1.5,2,1,0.1x4, draws = 10000)" />
    <testcase classname="set-variational-inequality" name="set-variational-inequality (region = monotone:d=60, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ball:p=1.5,d=20, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = box:2,1,0.25x10, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ellipsoid:3,0.5x15, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = weighted:p=4,2,0.5x5, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = orthant:d=8, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = monotone:d=12, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = box:1, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ball:p=1,d=60, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ball:p=1.1,d=50, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ball:p=2,d=2, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = ball:p=6,d=20, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = weighted:p=1,3,1x9, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = weighted:p=1.5,2,1,0.1x4, draws = 10000)" />
    <testcase classname="set-error-below-supremum" name="set-error-below-supremum (region = monotone:d=60, draws = 10000)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ball:p=1.5,d=20, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = box:2,1,0.25x10, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ellipsoid:3,0.5x15, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = weighted:p=4,2,0.5x5, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = orthant:d=8, mean = deep inside, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = monotone:d=12, mean = deep inside, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = box:1, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ball:p=1,d=60, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ball:p=1.1,d=50, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ball:p=2,d=2, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = ball:p=6,d=20, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = weighted:p=1,3,1x9, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = weighted:p=1.5,2,1,0.1x4, mean = tip, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="set-risk-below-supremum" name="set-risk-below-supremum (region = monotone:d=60, mean = deep inside, sigma = 0.25, draws = 6000, epsilon = 0.75)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 1)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 2)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 3)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 10)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 100)" />
    <testcase classname="ball-supremum-moments" name="ball-supremum-moments (d = 1e9)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ball:p=1.5,d=20, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = box:2,1,0.25x10, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ellipsoid:3,0.5x15, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = weighted:p=4,2,0.5x5, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = orthant:d=8, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = monotone:d=12, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = box:1, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ball:p=1,d=60, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ball:p=1.1,d=50, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ball:p=2,d=2, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = ball:p=6,d=20, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = weighted:p=1,3,1x9, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = weighted:p=1.5,2,1,0.1x4, draws = 12000, epsilon = 3)" />
    <testcase classname="set-supremum-moments" name="set-supremum-moments (region = monotone:d=60, draws = 12000, epsilon = 3)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 2, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 2, k = 2)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 10, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 10, k = 3)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 10, k = 5)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 10, k = 10)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1000, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1000, k = 32)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1000, k = 500)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1000, k = 1000)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e6, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e6, k = 1000)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e6, k = 500000)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e6, k = 1e6)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e15, k = 1)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e15, k = 31622777)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e15, k = 5e14)" />
    <testcase classname="top-squares-mean" name="top-squares-mean (d = 1e15, k = 1e15)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 0.01, sigma = 1)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 0.5, sigma = 1)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 1, sigma = 1)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 2, sigma = 1)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 6, sigma = 1)" />
    <testcase classname="minimax-diameter-lower-bound" name="minimax-diameter-lower-bound (diameter = 1e6, sigma = 1)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 1, sigma = 0.01, c = [16, 2.8284, 2], delta = 0.0516)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 1, sigma = 1, c = [16, 2.8284, 2], delta = 2.06)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 1, sigma = 0.01, c = [1.01, 1.5, 1.01], delta = 0.00626)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 1, sigma = 1, c = [1.01, 1.5, 1.01], delta = 0.646)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 30, sigma = 0.01, c = [16, 2.8284, 2], delta = 0.279)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 30, sigma = 1, c = [16, 2.8284, 2], delta = 2.55)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 30, sigma = 0.01, c = [1.01, 1.5, 1.01], delta = 0.0338)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 2, d = 30, sigma = 1, c = [1.01, 1.5, 1.01], delta = 1.35)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 1.5, d = 30, sigma = 0.01, c = [16, 2.8284, 2], delta = 0.279)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 1.5, d = 30, sigma = 1, c = [16, 2.8284, 2], delta = 1.5)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 1.5, d = 30, sigma = 0.01, c = [1.01, 1.5, 1.01], delta = 0.0338)" />
    <testcase classname="minimax-packing-lower-bound" name="minimax-packing-lower-bound (p = 1.5, d = 30, sigma = 1, c = [1.01, 1.5, 1.01], delta = 0.797)" />
    <testcase classname="logarithmic-suboptimality" name="logarithmic-suboptimality (delta = 0.5, samples = [100, 1e10, 1e18])" />
    <testcase classname="logarithmic-suboptimality" name="logarithmic-suboptimality (delta = 0.6, samples = [100, 1e10, 1e18])" />
    <testcase classname="polynomial-suboptimality" name="polynomial-suboptimality (delta = 0.3, samples = [100, 400, 1600])" />
    <testcase classname="polynomial-suboptimality" name="polynomial-suboptimality (delta = 0.5, samples = [100, 400, 1600])" />
    <testcase classname="figure-2-experiment" name="figure-2-experiment (panel = a, k = 1, draws = 100)" />
    <testcase classname="figure-2-experiment" name="figure-2-experiment (panel = b, k = √d, draws = 100)" />
    <testcase classname="figure-2-experiment" name="figure-2-experiment (panel = b, k = d/2, draws = 100)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 100, sigma = 0.01)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 100, sigma = 0.06)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 100, sigma = 1)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 100, sigma = 0.0316)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 100, sigma = 0.19)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 100, sigma = 3.16)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 100, sigma = 0.1)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 100, sigma = 0.6)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 100, sigma = 10)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 0.5, d = 100, sigma = 2e-5)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 0.5, d = 100, sigma = 3)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 1.5, d = 100, sigma = 0.00928)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 1.5, d = 100, sigma = 3)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 1e12, sigma = 1e-7)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 1e12, sigma = 6e-7)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 2, d = 1e12, sigma = 1e-5)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 1e12, sigma = 0.0001)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 1e12, sigma = 0.0006)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 4, d = 1e12, sigma = 0.01)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 1e12, sigma = 0.1)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 1e12, sigma = 0.6)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = inf, d = 1e12, sigma = 10)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 0.5, d = 1e12, sigma = 2e-25)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 0.5, d = 1e12, sigma = 3)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 1.5, d = 1e12, sigma = 2e-9)" />
    <testcase classname="linear-order-optimal" name="linear-order-optimal (p = 1.5, d = 1e12, sigma = 3)" />
    <testcase classname="linear-asymptotically-minimax" name="linear-asymptotically-minimax (p = 2, d = 1e15, sigma = 1.58e-8)" />
    <testcase classname="linear-asymptotically-minimax" name="linear-asymptotically-minimax (p = 2, d = 1e15, sigma = 6.32e-8)" />
    <testcase classname="linear-asymptotically-minimax" name="linear-asymptotically-minimax (p = 4, d = 1e15, sigma = 1.58e-8)" />
    <testcase classname="linear-asymptotically-minimax" name="linear-asymptotically-minimax (p = 4, d = 1e15, sigma = 6.32e-8)" />
    <testcase classname="linear-ratio-grows" name="linear-ratio-grows (p = 1.5, power = 0.5)" />
    <testcase classname="linear-ratio-grows" name="linear-ratio-grows (p = 0.5, power = 0.5)" />
    <testcase classname="linear-ratio-grows" name="linear-ratio-grows (p = 1, power = 0.25)" />
    <testcase classname="linear-ratio-grows" name="linear-ratio-grows (p = 1, power = 0.75)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 0.5, d = 10000, sigma = 5.59e-5)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 0.5, d = 1e15, sigma = 4.1e-16)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 1, d = 10000, sigma = 0.00559)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 1, d = 1e15, sigma = 1.3e-8)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 1.5, d = 10000, sigma = 0.026)" />
    <testcase classname="soft-thresholding-near-minimax" name="soft-thresholding-near-minimax (p = 1.5, d = 1e15, sigma = 4.1e-6)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 10, s = 1, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 10, s = 3, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 10, s = 5, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 10, s = 10, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1000, s = 1, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1000, s = 31, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1000, s = 500, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1000, s = 1000, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1e9, s = 1, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1e9, s = 31622, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1e9, s = 5e8, sigma = 0.5)" />
    <testcase classname="minimax-rate-sparse" name="minimax-rate-sparse (d = 1e9, s = 1e9, sigma = 0.5)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1, sigma = 0.333)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1, sigma = 0.606)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1, sigma = 1.1)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1, sigma = 2)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 30, sigma = 0.00037)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 30, sigma = 0.0065)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 30, sigma = 0.114)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 30, sigma = 2)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1e6, sigma = 3.33e-13)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1e6, sigma = 6.06e-9)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1e6, sigma = 0.00011)" />
    <testcase classname="minimax-rate-weakly-sparse" name="minimax-rate-weakly-sparse (p = 0.5, d = 1e6, sigma = 2)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1, d = 100000, sigma = 60, radius = 15, n = 20)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1, d = 100000, sigma = 60, radius = 15, n = 100000)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1, d = 100000, sigma = 60, radius = 15, n = 1e13)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1.5, d = 100000, sigma = 60, radius = 15, n = 20)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1.5, d = 100000, sigma = 60, radius = 15, n = 100000)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 1.5, d = 100000, sigma = 60, radius = 15, n = 1e13)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 3, d = 100000, sigma = 60, radius = 15, n = 20)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 3, d = 100000, sigma = 60, radius = 15, n = 100000)" />
    <testcase classname="minimax-rate-n-samples" name="minimax-rate-n-samples (p = 3, d = 100000, sigma = 60, radius = 15, n = 1e13)" />
    <testcase classname="near-l1-comparison-as-printed" name="near-l1-comparison-as-printed (p = 1, d = 10000, sigma = 0.1)" />
    <testcase classname="near-l1-comparison-as-printed" name="near-l1-comparison-as-printed (p = 1, d = 1e9, sigma = 1e-8)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 10000, sigma = 0.1)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 1e9, sigma = 1e-8)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 2, sigma = 0.5)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 2, sigma = 0.61989)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 2, sigma = 0.76852)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.5906, d = 2, sigma = 0.64676)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.5906, d = 2, sigma = 0.70502)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.5906, d = 2, sigma = 0.76852)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 10000, sigma = 0.0001)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 10000, sigma = 0.0055942)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 10000, sigma = 0.31295)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0979, d = 10000, sigma = 0.00022741)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0979, d = 10000, sigma = 0.0084362)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0979, d = 10000, sigma = 0.31295)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 1e15, sigma = 1e-15)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 1e15, sigma = 1.2952e-8)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1, d = 1e15, sigma = 0.16774)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0281, d = 1e15, sigma = 2.5735e-15)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0281, d = 1e15, sigma = 2.0777e-8)" />
    <testcase classname="near-l1-width-term-repaired" name="near-l1-width-term-repaired (p = 1.0281, d = 1e15, sigma = 0.16774)" />
    <testcase classname="l1-width-range-as-printed" name="l1-width-range-as-printed (d = 1, epsilon = 0.60653)" />
    <testcase classname="l1-width-range-as-printed" name="l1-width-range-as-printed (d = 10000, epsilon = 0.0060653)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 2, epsilon = 0.70711)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 2, epsilon = 0.8409)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 2, epsilon = 1)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 100, epsilon = 0.1)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 100, epsilon = 0.31623)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 100, epsilon = 1)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 1e12, epsilon = 1e-6)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 1e12, epsilon = 0.001)" />
    <testcase classname="l1-width-range-repaired" name="l1-width-range-repaired (d = 1e12, epsilon = 1)" />
    <testcase classname="ratio-display-as-printed" name="ratio-display-as-printed (p = 1.5, d = 1e6, sigma = 0.001)" />
    <testcase classname="ratio-display-as-printed" name="ratio-display-as-printed (p = 1.2, d = 1e12, sigma = 1e-5)" />
    <testcase classname="ratio-display-repaired" name="ratio-display-repaired (p = 1.5, d = 1e6, sigma = 0.001)" />
    <testcase classname="ratio-display-repaired" name="ratio-display-repaired (p = 1.2, d = 1e12, sigma = 1e-5)" />
    <testcase classname="minimax-constant-as-printed" name="minimax-constant-as-printed" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 3, sigma = 0.33333)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 3, sigma = 0.47969)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 3, sigma = 0.69029)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 1e9, sigma = 1e-9)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 1e9, sigma = 1.4648e-5)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1, d = 1e9, sigma = 0.21455)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 3, sigma = 0.48075)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 3, sigma = 0.57607)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 3, sigma = 0.69029)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 1e9, sigma = 1e-6)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 1e9, sigma = 0.0004632)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.5, d = 1e9, sigma = 0.21455)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 3, sigma = 0.57576)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 3, sigma = 0.63043)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 3, sigma = 0.69029)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 1e9, sigma = 3.0018e-5)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 1e9, sigma = 0.0025378)" />
    <testcase classname="minimax-constant-repaired" name="minimax-constant-repaired (p = 1.99, d = 1e9, sigma = 0.21455)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.208, d = 45, sigma = 2.1544)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.5, d = 45, sigma = 1.6232)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 2, d = 45, sigma = 1.0541)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.1265, d = 1000, sigma = 1.5429)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.5, d = 1000, sigma = 0.57735)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 2, d = 1000, sigma = 0.22361)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.0675, d = 1e6, sigma = 1.0497)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.5, d = 1e6, sigma = 0.057735)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 2, d = 1e6, sigma = 0.0070711)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.0281, d = 1e15, sigma = 0.64284)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 1.5, d = 1e15, sigma = 5.7735e-5)" />
    <testcase classname="spike-noise-factor-as-printed" name="spike-noise-factor-as-printed (p = 2, d = 1e15, sigma = 2.2361e-7)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.208, d = 45, sigma = 2.1544)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.5, d = 45, sigma = 1.6232)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 2, d = 45, sigma = 1.0541)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.1265, d = 1000, sigma = 1.5429)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.5, d = 1000, sigma = 0.57735)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 2, d = 1000, sigma = 0.22361)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.0675, d = 1e6, sigma = 1.0497)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.5, d = 1e6, sigma = 0.057735)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 2, d = 1e6, sigma = 0.0070711)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.0281, d = 1e15, sigma = 0.64284)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 1.5, d = 1e15, sigma = 5.7735e-5)" />
    <testcase classname="spike-noise-factor-repaired" name="spike-noise-factor-repaired (p = 2, d = 1e15, sigma = 2.2361e-7)" />
    <testcase classname="weak-risk-constant-as-printed" name="weak-risk-constant-as-printed" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 2, sigma = 0.03125)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 2, sigma = 0.15497)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 1e9, sigma = 1e-45)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 1e9, sigma = 1.4648e-23)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.2, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 2, sigma = 0.25)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 2, sigma = 0.43833)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 1e9, sigma = 1e-18)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 1e9, sigma = 4.632e-10)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.5, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 2, sigma = 0.49651)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 2, sigma = 0.61772)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 2, sigma = 0.76852)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 1e9, sigma = 8.1113e-10)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 1e9, sigma = 1.3192e-5)" />
    <testcase classname="weak-risk-constant-repaired" name="weak-risk-constant-repaired (p = 0.99, d = 1e9, sigma = 0.21455)" />
    <testcase classname="weak-width-formula-as-printed" name="weak-width-formula-as-printed (p = 0.5, d = 10000, epsilon = 0.0001)" />
    <testcase classname="weak-width-formula-as-printed" name="weak-width-formula-as-printed (p = 0.5, d = 1e8, epsilon = 1e-8)" />
    <testcase classname="weak-width-formula-as-printed" name="weak-width-formula-as-printed (p = 0.5, d = 1e12, epsilon = 1e-12)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 10000, epsilon = 0.0001)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 1e8, epsilon = 1e-8)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 1e12, epsilon = 1e-12)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.1, d = 10000, epsilon = 1e-38)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.1, d = 10000, epsilon = 1e-19)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.1, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.1, d = 10000, epsilon = 1)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 10000, epsilon = 1e-6)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 10000, epsilon = 0.001)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.5, d = 10000, epsilon = 1)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.99, d = 10000, epsilon = 0.0091116)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.99, d = 10000, epsilon = 0.095455)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.99, d = 10000, epsilon = 0.999)" />
    <testcase classname="weak-width-formula-repaired" name="weak-width-formula-repaired (p = 0.99, d = 10000, epsilon = 1)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 44, s = 1)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 44, s = 16)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 1e6, s = 1)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 1000, s = 367)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 1e15, s = 1)" />
    <testcase classname="normal-quantile-as-printed" name="normal-quantile-as-printed (d = 1e6, s = 1000)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 44, s = 1)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 44, s = 16)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 1e6, s = 1)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 1000, s = 367)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 1e15, s = 1)" />
    <testcase classname="normal-quantile-repaired" name="normal-quantile-repaired (d = 1e6, s = 1000)" />
    <testcase classname="norm-level-as-printed" name="norm-level-as-printed (d = 44, r = 7.5684)" />
    <testcase classname="norm-level-as-printed" name="norm-level-as-printed (d = 1e6, r = 27.631)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 44, r = 2)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 44, r = 5)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 44, r = 7.5684)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 45, r = 2)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 45, r = 5)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 45, r = 7.6133)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1000, r = 2)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1000, r = 5)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1000, r = 13.816)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e6, r = 2)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e6, r = 5)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e6, r = 27.631)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e15, r = 2)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e15, r = 5)" />
    <testcase classname="norm-level-repaired" name="norm-level-repaired (d = 1e15, r = 69.078)" />
    <testcase classname="dimension-grid-as-printed" name="dimension-grid-as-printed (k = 10)" />
    <testcase classname="dimension-grid-as-printed" name="dimension-grid-as-printed (k = 49)" />
    <testcase classname="dimension-grid-repaired" name="dimension-grid-repaired (k = 0)" />
    <testcase classname="dimension-grid-repaired" name="dimension-grid-repaired (k = 10)" />
    <testcase classname="dimension-grid-repaired" name="dimension-grid-repaired (k = 49)" />
    <testcase classname="earlier-noise-level-as-printed" name="earlier-noise-level-as-printed (p = 1.5, d = 10000)" />
    <testcase classname="earlier-noise-level-as-printed" name="earlier-noise-level-as-printed (p = 1.1, d = 1e15)" />
    <testcase classname="earlier-noise-level-repaired" name="earlier-noise-level-repaired (p = 1.5, d = 10000)" />
    <testcase classname="earlier-noise-level-repaired" name="earlier-noise-level-repaired (p = 1.1, d = 1e15)" />
    <testcase classname="fano-inequality" name="fano-inequality (values = 2, axes = 3, tau = 0.25)" />
    <testcase classname="fano-inequality" name="fano-inequality (values = 5, axes = 1, tau = 0.5)" />
    <testcase classname="fano-inequality" name="fano-inequality (values = 2, axes = 100, tau = 1)" />
    <testcase classname="fano-inequality" name="fano-inequality (values = 17, axes = 1, tau = 1)" />
    <testcase classname="fano-inequality" name="fano-inequality (values = 3, axes = 10, tau = 1)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = box:1, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = box:1, sigma = 1, c = 8)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = ellipsoid:3,1, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = ellipsoid:3,1, sigma = 1, c = 8)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = ball:p=1,d=1000, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-lower-bound" name="entropy-lower-bound (region = ball:p=1,d=1000, sigma = 1, c = 8)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = sobolev:smoothness=1,d=1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = ball:p=1.5,d=1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = simplex:d=1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = box:1,0.1x10,0.001x1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = weighted:p=1,3,1x5,0.2x1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = weighted:p=4,1,0.1x10,0.001x1000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-packings-cover" name="lattice-packings-cover (region = ball:p=1.5,d=10000, c = 8, depth = 8, inputs = 24)" />
    <testcase classname="lattice-count-follows-entropy" name="lattice-count-follows-entropy (region = sobolev:smoothness=1,d=1000, c = 8, depth = 12)" />
    <testcase classname="lattice-count-follows-entropy" name="lattice-count-follows-entropy (region = sobolev:smoothness=2,d=1000, c = 8, depth = 12)" />
    <testcase classname="packings-separate-and-cover" name="packings-separate-and-cover (region = weighted:p=4,3,2, y = [3.2, 1.6], c = 4, depth = 3)" />
    <testcase classname="packings-separate-and-cover" name="packings-separate-and-cover (region = ellipsoid:10,1x99, y = [9, 1, 1, 1], c = 8, depth = 2)" />
    <testcase classname="packings-separate-and-cover" name="packings-separate-and-cover (region = ball:p=1,d=2, y = [1, 0.7], c = 8, depth = 20)" />
    <testcase classname="packings-separate-and-cover" name="packings-separate-and-cover (region = box:3,1,0.5, y = [4, 0.9, -2], c = 8, depth = 6)" />
    <testcase classname="packings-separate-and-cover" name="packings-separate-and-cover (region = ellipsoid:2,1x3, y = [1, 1, -1, 0.5], c = 8, depth = 3)" />
    <testcase classname="packing-error-follows-noise" name="packing-error-follows-noise (region = ellipsoid:3,1, c = 8, inputs = 500)" />
    <testcase classname="packing-error-follows-noise" name="packing-error-follows-noise (region = weighted:p=4,3,2, c = 8, inputs = 500)" />
    <testcase classname="packing-error-follows-noise" name="packing-error-follows-noise (region = weighted:p=1.5,2,1, c = 8, inputs = 500)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 2.0625, gap = 2.0625, delta = 1, sigma = 0.25)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 2.0625, gap = 2.0625, delta = 1, sigma = 2)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 3, gap = 3, delta = 1, sigma = 0.25)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 3, gap = 3, delta = 1, sigma = 2)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 7, gap = 7, delta = 1, sigma = 0.25)" />
    <testcase classname="nearest-of-two-test" name="nearest-of-two-test (big_c = 7, gap = 7, delta = 1, sigma = 2)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 7, points = [0, 9], mu = 1, sigma = 0.875)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 7, points = [-7, -1, 0, 2, 9], mu = 1, sigma = 0.875)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 3, points = [0, 5], mu = 1, sigma = 0.125)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 3, points = [-3, -1, 0, 2, 5], mu = 1, sigma = 0.125)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 31, points = [0, 33], mu = 1, sigma = 5)" />
    <testcase classname="nearest-in-a-cover" name="nearest-in-a-cover (big_c = 31, points = [-31, -1, 0, 2, 33], mu = 1, sigma = 5)" />
    <testcase classname="local-entropy-decreases" name="local-entropy-decreases (region = ellipsoid:3,1, centres = 20, c = 8)" />
    <testcase classname="local-entropy-decreases" name="local-entropy-decreases (region = monotone:d=2, centres = 20, c = 8)" />
    <testcase classname="local-entropy-decreases" name="local-entropy-decreases (region = weighted:p=1,2,1, centres = 20, c = 8)" />
    <testcase classname="local-entropy-needs-convexity" name="local-entropy-needs-convexity (points = [0, 2, 4], small = 1, large = 2, c = 8)" />
    <testcase classname="packing-beats-mle-at-the-spike" name="packing-beats-mle-at-the-spike (p = 1.5, d = 10000, sigma = 0.0464, draws = 300)" />
    <testcase classname="packing-walk-keeps-the-mean" name="packing-walk-keeps-the-mean (region = ellipsoid:3,1, j = 4, sigma = 0.022, c = 8, draws = 100000)" />
    <testcase classname="packing-walk-keeps-the-mean" name="packing-walk-keeps-the-mean (region = box:1, j = 3, sigma = 0.018, c = 8, draws = 100000)" />
    <testcase classname="packing-risk-bound" name="packing-risk-bound (region = ellipsoid:3,1, sigma = 0.001, c = 8, draws = 10000)" />
    <testcase classname="packing-risk-bound" name="packing-risk-bound (region = ellipsoid:3,1, sigma = 0.1, c = 8, draws = 10000)" />
    <testcase classname="packing-near-minimax" name="packing-near-minimax (region = ellipsoid:3,1, sigma = 0.001, decades = 4, levels = 5, draws = 50000)" />
    <testcase classname="packing-near-minimax" name="packing-near-minimax (region = box:1, sigma = 0.001, decades = 4, levels = 5, draws = 50000)" />
    <testcase classname="packing-near-minimax" name="packing-near-minimax (region = weighted:p=1,2,1, sigma = 0.001, decades = 4, levels = 5, draws = 50000)" />
    <testcase classname="lattice-walk-keeps-the-mean" name="lattice-walk-keeps-the-mean (region = sobolev:smoothness=1,d=1000, j = 6, c = 8, draws = 200)" />
    <testcase classname="lattice-walk-keeps-the-mean" name="lattice-walk-keeps-the-mean (region = sobolev:smoothness=2,d=1000, j = 9, c = 8, draws = 200)" />
    <testcase classname="lattice-walk-keeps-the-mean" name="lattice-walk-keeps-the-mean (region = ball:p=1.5,d=10000, j = 3, c = 8, draws = 200)" />
    <testcase classname="remaining-movement" name="remaining-movement (region = ellipsoid:3,1, c = 8, inputs = 500)" />
    <testcase classname="remaining-movement" name="remaining-movement (region = weighted:p=4,3,2, c = 8, inputs = 500)" />
    <testcase classname="remaining-movement" name="remaining-movement (region = weighted:p=1.5,2,1, c = 8, inputs = 500)" />
    <testcase classname="stopped-walk-near-minimax-everywhere" name="stopped-walk-near-minimax-everywhere (region = sobolev:smoothness=1,d=1000, sigma = 0.0001, decades = 3, levels = 7)" />
    <testcase classname="stopped-walk-near-minimax-everywhere" name="stopped-walk-near-minimax-everywhere (region = ball:p=1.5,d=10000, sigma = 0.001, decades = 3, levels = 7)" />
    <testcase classname="stopped-walk-near-minimax-everywhere" name="stopped-walk-near-minimax-everywhere (region = sobolev:smoothness=2,d=1000, sigma = 0.0001, decades = 3, levels = 7)" />
    <testcase classname="packing-admissible" name="packing-admissible (region = sobolev:smoothness=1,d=1000, sigma = 1e-5, decades = 4, levels = 7)" />
    <testcase classname="packing-admissible" name="packing-admissible (region = ball:p=1.5,d=10000, sigma = 0.0001, decades = 4, levels = 7)" />
    <testcase classname="packing-admissible" name="packing-admissible (region = sobolev:smoothness=2,d=1000, sigma = 1e-5, decades = 4, levels = 7)" />
    <testcase classname="stopped-walk-near-minimax" name="stopped-walk-near-minimax (region = sobolev:smoothness=2,d=1000, sigma = 0.0001, decades = 3, levels = 4, draws = 100)" />
    <testcase classname="stopped-walk-near-minimax" name="stopped-walk-near-minimax (region = sobolev:smoothness=1,d=1000, sigma = 0.0001, decades = 3, levels = 4, draws = 300)" />
    <testcase classname="stopped-walk-near-minimax" name="stopped-walk-near-minimax (region = ball:p=1.5,d=10000, sigma = 0.001, decades = 3, levels = 4, draws = 300)" />
    <testcase classname="no-sigma-walk-follows-the-rate" name="no-sigma-walk-follows-the-rate (region = sobolev:smoothness=2,d=1000, sigma = 0.0001, decades = 3, levels = 4, draws = 2000)" />
    <testcase classname="no-sigma-walk-follows-the-rate" name="no-sigma-walk-follows-the-rate (region = sobolev:smoothness=1,d=1000, sigma = 0.0001, decades = 3, levels = 4, draws = 2000)" />
    <testcase classname="no-sigma-walk-follows-the-rate" name="no-sigma-walk-follows-the-rate (region = ball:p=1.5,d=10000, sigma = 0.001, decades = 3, levels = 4, draws = 500)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = box:3,1,0.5, sigma = 0.001, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = box:3,1,0.5, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = box:3,1,0.5, sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = box:3,1,0.5, sigma = 1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = box:3,1,0.5, sigma = 10, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ellipsoid:10,1x9999, sigma = 0.001, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ellipsoid:10,1x9999, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ellipsoid:10,1x9999, sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ellipsoid:10,1x9999, sigma = 1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ellipsoid:10,1x9999, sigma = 10, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ball:p=1,d=1000, sigma = 0.001, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ball:p=1,d=1000, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ball:p=1,d=1000, sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ball:p=1,d=1000, sigma = 1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = ball:p=1,d=1000, sigma = 10, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = weighted:p=4,3,1x5, sigma = 0.001, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = weighted:p=4,3,1x5, sigma = 0.01, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = weighted:p=4,3,1x5, sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = weighted:p=4,3,1x5, sigma = 1, c = 8)" />
    <testcase classname="entropy-rate-bounded" name="entropy-rate-bounded (region = weighted:p=4,3,1x5, sigma = 10, c = 8)" />
    <testcase classname="critical-radius-from-two-sides" name="critical-radius-from-two-sides (length = 1, sigma = 0.01, c = 8)" />
    <testcase classname="critical-radius-from-two-sides" name="critical-radius-from-two-sides (length = 1, sigma = 1, c = 8)" />
    <testcase classname="critical-radius-from-two-sides" name="critical-radius-from-two-sides (length = 1, sigma = 30, c = 8)" />
    <testcase classname="sudakov-bound" name="sudakov-bound (d = 1, radius = 0.0625, epsilon = 1, c = 8)" />
    <testcase classname="sudakov-bound" name="sudakov-bound (d = 1, radius = 1, epsilon = 1, c = 8)" />
    <testcase classname="sudakov-bound" name="sudakov-bound (d = 2, radius = 0.25, epsilon = 1, c = 8)" />
    <testcase classname="sudakov-bound" name="sudakov-bound (d = 100, radius = 1, epsilon = 1, c = 8)" />
    <testcase classname="box-rate" name="box-rate (region = box:3,1,0.5, sigma = 0.001)" />
    <testcase classname="box-rate" name="box-rate (region = box:3,1,0.5, sigma = 0.01)" />
    <testcase classname="box-rate" name="box-rate (region = box:3,1,0.5, sigma = 0.1)" />
    <testcase classname="box-rate" name="box-rate (region = box:3,1,0.5, sigma = 1)" />
    <testcase classname="box-rate" name="box-rate (region = box:3,1,0.5, sigma = 10)" />
    <testcase classname="box-rate" name="box-rate (region = box:1,0.1x10,0.01x100,0.001x1000, sigma = 0.001)" />
    <testcase classname="box-rate" name="box-rate (region = box:1,0.1x10,0.01x100,0.001x1000, sigma = 0.01)" />
    <testcase classname="box-rate" name="box-rate (region = box:1,0.1x10,0.01x100,0.001x1000, sigma = 0.1)" />
    <testcase classname="box-rate" name="box-rate (region = box:1,0.1x10,0.01x100,0.001x1000, sigma = 1)" />
    <testcase classname="box-rate" name="box-rate (region = box:1,0.1x10,0.01x100,0.001x1000, sigma = 10)" />
    <testcase classname="box-rate-is-classical" name="box-rate-is-classical (boxes = 500)" />
    <testcase classname="cube-packing" name="cube-packing (k = 1, c = 8)" />
    <testcase classname="cube-packing" name="cube-packing (k = 2, c = 8)" />
    <testcase classname="cube-packing" name="cube-packing (k = 3, c = 8)" />
    <testcase classname="cube-packing" name="cube-packing (k = 1e6, c = 8)" />
    <testcase classname="packing-beats-mle" name="packing-beats-mle (n = 10000, draws = 200000, mle_draws = 2000)" />
    <testcase classname="packing-beats-mle" name="packing-beats-mle (n = 100000, draws = 200000, mle_draws = 200)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:10,1x9999, sigma = 0.001)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:10,1x9999, sigma = 0.01)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:10,1x9999, sigma = 0.1)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:10,1x9999, sigma = 1)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:10,1x9999, sigma = 10)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:1,0.3x10,0.1x100,0.03x1000, sigma = 0.001)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:1,0.3x10,0.1x100,0.03x1000, sigma = 0.01)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:1,0.3x10,0.1x100,0.03x1000, sigma = 0.1)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:1,0.3x10,0.1x100,0.03x1000, sigma = 1)" />
    <testcase classname="ellipsoid-rate" name="ellipsoid-rate (region = ellipsoid:1,0.3x10,0.1x100,0.03x1000, sigma = 10)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=4,3,1x5, sigma = 0.001)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=4,3,1x5, sigma = 0.01)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=4,3,1x5, sigma = 0.1)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=4,3,1x5, sigma = 1)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=4,3,1x5, sigma = 10)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=3,1,0.3x10,0.1x100,0.03x1000, sigma = 0.001)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=3,1,0.3x10,0.1x100,0.03x1000, sigma = 0.01)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=3,1,0.3x10,0.1x100,0.03x1000, sigma = 0.1)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=3,1,0.3x10,0.1x100,0.03x1000, sigma = 1)" />
    <testcase classname="quadratically-convex-rate" name="quadratically-convex-rate (region = weighted:p=3,1,0.3x10,0.1x100,0.03x1000, sigma = 10)" />
    <testcase classname="width-upper-bound" name="width-upper-bound (region = weighted:p=4,3,1x5, sigma = 0.1)" />
    <testcase classname="width-upper-bound" name="width-upper-bound (region = ellipsoid:10,1x9999, sigma = 1)" />
    <testcase classname="projections-fail-on-the-l1-ball" name="projections-fail-on-the-l1-ball (n = 10000, sigma = 0.01)" />
    <testcase classname="projections-fail-on-the-l1-ball" name="projections-fail-on-the-l1-ball (n = 100, sigma = 0.1)" />
    <testcase classname="projections-fail-on-the-l1-ball" name="projections-fail-on-the-l1-ball (n = 1e6, sigma = 0.001)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 10000, sigma = 0.01)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 10000, sigma = 0.1)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 100, sigma = 0.1)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 100, sigma = 0.316)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 1e6, sigma = 0.001)" />
    <testcase classname="l1-ball-rate" name="l1-ball-rate (n = 1e6, sigma = 0.0316)" />
    <testcase classname="local-from-global-entropy" name="local-from-global-entropy (c = 2, radii = 200)" />
    <testcase classname="local-from-global-entropy" name="local-from-global-entropy (c = 8, radii = 200)" />
    <testcase classname="local-packing-recentred" name="local-packing-recentred (region = ellipsoid:3,1, centres = 20, c = 8)" />
    <testcase classname="local-packing-recentred" name="local-packing-recentred (region = monotone:d=2, centres = 20, c = 8)" />
    <testcase classname="local-packing-recentred" name="local-packing-recentred (region = weighted:p=1,2,1, centres = 20, c = 8)" />
    <testcase classname="packing-risk-adapts" name="packing-risk-adapts (n = 64, length = 12800, sigma = 0.01, c = 8, draws = 12800)" />
    <testcase classname="local-entropy-of-a-subset" name="local-entropy-of-a-subset (inner = box:0.4, outer = box:0.5, epsilon = 1, c = 8)" />
    <testcase classname="local-entropy-of-a-subset" name="local-entropy-of-a-subset (inner = ellipsoid:1,0.25, outer = box:1,1, epsilon = 1, c = 8)" />
    <testcase classname="local-entropy-of-a-subset" name="local-entropy-of-a-subset (inner = ball:p=1,d=1000, outer = ball:p=2,d=1000, epsilon = 1, c = 8)" />
    <testcase classname="estimates-stay-near-the-projection" name="estimates-stay-near-the-projection (region = orthant:d=2, m = 10, c = 16, inputs = 200)" />
    <testcase classname="estimates-stay-near-the-projection" name="estimates-stay-near-the-projection (region = orthant:d=2, m = 14, c = 16, inputs = 200)" />
    <testcase classname="estimates-stay-near-the-projection" name="estimates-stay-near-the-projection (region = monotone:d=2, m = 10, c = 16, inputs = 200)" />
    <testcase classname="estimates-stay-near-the-projection" name="estimates-stay-near-the-projection (region = monotone:d=2, m = 14, c = 16, inputs = 200)" />
    <testcase classname="split-sample-risk-bound" name="split-sample-risk-bound (region = monotone:d=2, sigma = 1, c = 16, draws = 6000)" />
    <testcase classname="split-sample-risk-bound" name="split-sample-risk-bound (region = orthant:d=2, sigma = 1, c = 16, draws = 6000)" />
    <testcase classname="split-sample-near-minimax" name="split-sample-near-minimax (region = orthant:d=1, sigma = 0.001, decades = 4, levels = 5, draws = 60000)" />
    <testcase classname="split-sample-near-minimax" name="split-sample-near-minimax (region = monotone:d=2, sigma = 0.001, decades = 4, levels = 5, draws = 40000)" />
    <testcase classname="split-sample-near-minimax" name="split-sample-near-minimax (region = orthant:d=30, sigma = 0.001, decades = 4, levels = 5, draws = 4000)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 7, points = [0, 9], mu = 1, sigma = 0.875)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 7, points = [-7, -1, 0, 2, 9], mu = 1, sigma = 0.875)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 3, points = [0, 5], mu = 1, sigma = 0.125)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 3, points = [-3, -1, 0, 2, 5], mu = 1, sigma = 0.125)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 31, points = [0, 33], mu = 1, sigma = 5)" />
    <testcase classname="nearest-after-splitting" name="nearest-after-splitting (big_c = 31, points = [-31, -1, 0, 2, 33], mu = 1, sigma = 5)" />
    <testcase classname="unbounded-set-holds-a-ray" name="unbounded-set-holds-a-ray (region = orthant:d=1, epsilon = 1e-6, c = 8)" />
    <testcase classname="unbounded-set-holds-a-ray" name="unbounded-set-holds-a-ray (region = orthant:d=1, epsilon = 1e6, c = 8)" />
    <testcase classname="averaging-over-splits" name="averaging-over-splits (region = orthant:d=1, sigma = 0.1, splits = 4, draws = 500000)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-infx2,-1x10,-1e-6x10000],upper=[infx2,1x10,1e-6x10000], sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-infx2,-1x10,-1e-6x10000],upper=[infx2,1x10,1e-6x10000], sigma = 0.003, c = 8)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-infx2,-1x10,-1e-6x10000],upper=[infx2,1x10,1e-6x10000], sigma = 100, c = 8)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-inf,-0.3x30,-1e-5x30000],upper=[inf,0.3x30,1e-5x30000], sigma = 0.03, c = 8)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-inf,-0.3x30,-1e-5x30000],upper=[inf,0.3x30,1e-5x30000], sigma = 0.1, c = 8)" />
    <testcase classname="entropy-rate-unbounded" name="entropy-rate-unbounded (region = box:lower=[-inf,-0.3x30,-1e-5x30000],upper=[inf,0.3x30,1e-5x30000], sigma = 30, c = 8)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = ball:p=1.5,d=4, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = box:3,1,0.5, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = ellipsoid:100,1,0.01, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = weighted:p=4,3,1,0.5, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = weighted:p=1,3,1,0.5, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = orthant:d=5, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = monotone:d=12, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = weighted:p=1.001,100,1,0.01, examples = 12)" />
    <testcase classname="convex-set-projections" name="convex-set-projections (region = weighted:p=1000,100,1,0.01, examples = 12)" />
    <testcase classname="walk-distance-as-printed" name="walk-distance-as-printed (lures = [0, 0.24, 0.49, 0.615, 0.6775], y = [1, 1000], j = 3, c = 8)" />
    <testcase classname="walk-union-bound-as-printed" name="walk-union-bound-as-printed (reached = 3, sigma = 0.01, c = 8)" />
    <testcase classname="box-separation-as-printed" name="box-separation-as-printed (region = box:0.5,50, sigma = 1, epsilon = 24, c = 8, c1 = 16)" />
    <testcase classname="box-separation" name="box-separation (region = box:0.5,50, sigma = 1, epsilon = 24, c = 8, c1 = 16)" />
    <testcase classname="ellipsoid-inner-ball-as-printed" name="ellipsoid-inner-ball-as-printed (region = ellipsoid:2.25, sigma = 2)" />
    <testcase classname="ellipsoid-inner-ball-as-printed" name="ellipsoid-inner-ball-as-printed (region = ellipsoid:5,4,1, sigma = 2)" />
    <testcase classname="ellipsoid-inner-ball" name="ellipsoid-inner-ball (region = ellipsoid:2.25, sigma = 2)" />
    <testcase classname="ellipsoid-inner-ball" name="ellipsoid-inner-ball (region = ellipsoid:5,4,1, sigma = 2)" />
    <testcase classname="width-relaxation-as-printed" name="width-relaxation-as-printed (squares = [1, 1], k = 1)" />
    <testcase classname="width-relaxation-as-printed" name="width-relaxation-as-printed (squares = [9, 4, 4, 1], k = 2)" />
    <testcase classname="width-index-as-printed" name="width-index-as-printed (squares = [1, 1], variance = 0.4)" />
    <testcase classname="width-relaxation" name="width-relaxation (squares = [1, 1], variance = 0.4)" />
    <testcase classname="width-relaxation" name="width-relaxation (squares = [9, 4, 4, 1], variance = 1)" />
    <testcase classname="width-relaxation" name="width-relaxation (squares = [1, 1, 1, 1, 1, 1, 1, 1, 1], variance = 0.11)" />
  </testsuite>
</testsuites>
