import random
from dataclasses import replace

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.synonyms.examples import folds, prepare
from mlcore.synonyms.metrics import average_precision
from mlcore.synonyms.model import starter_model
from mlcore.synonyms.scoring import score_set
from mlcore.synonyms.sets import CandidateSet
from mlcore.synonyms.training import challenge, train
from tests.mlcore.synonyms.made_up import EVIDENCE, UNUSUAL, USUAL, judged_set, judged_sets

LOOKALIKES = range(1, 7)


def ranking_on_new_seeds(model, synonyms):
    sets = judged_sets(8, synonyms, first=1000)
    scores = np.concatenate([score_set(model, judged.candidates, EVIDENCE).log_odds[1:] for judged in sets])
    return average_precision(scores, np.array([label for judged in sets for label in judged.labels.values()]))


def answered(judged, members, audits=None):
    labels = {member: judged.labels[member] for member in (*members, *(audits or ()))}
    return replace(judged, labels=labels, audits=audits or {})


def test_training_from_scratch_learns_the_projects_own_rule():
    model = train(judged_sets(12, UNUSUAL), EVIDENCE, from_scratch=True)
    assert ranking_on_new_seeds(model, UNUSUAL) > 0.99 > 0.9 > ranking_on_new_seeds(starter_model(), UNUSUAL)
    assert model.precision_measured
    assert not model.seen & starter_model().seen


def test_training_says_what_it_lacks():
    with pytest.raises(InputError, match="there are 12 and 0"):
        train([answered(judged, [1, 2, 3]) for judged in judged_sets(4)], EVIDENCE, from_scratch=True)


@pytest.mark.parametrize("seed", range(4))
def test_a_handful_of_careless_judgments_never_replaces_the_model(seed):
    generator = random.Random(seed)
    sets = [
        replace(judged, labels={at: generator.random() < 0.5 for at in judged.labels}) for judged in judged_sets(seed)
    ]
    result = challenge(starter_model(), sets, EVIDENCE)
    assert (result.better, result.model) == (False, None)
    assert "Too few" in result.reason


def test_answers_that_are_all_yes_never_replace_the_model():
    sets = [replace(judged, labels=dict.fromkeys(judged.labels, True)) for judged in judged_sets(30)]
    assert not challenge(starter_model(), sets, EVIDENCE).better


def test_many_random_answers_do_not_replace_the_model():
    generator = random.Random(0)
    sets = [
        replace(judged, labels={at: generator.random() < 0.3 for at in judged.labels}) for judged in judged_sets(30)
    ]
    assert "not clearly better" in challenge(starter_model(), sets, EVIDENCE).reason


def test_a_model_that_is_no_better_is_not_adopted():
    assert "not clearly better" in challenge(starter_model(), judged_sets(15), EVIDENCE).reason


def test_a_better_model_is_adopted_and_is_not_tested_again_on_what_it_learnt():
    sets = judged_sets(40, UNUSUAL)
    result = challenge(starter_model(), sets, EVIDENCE)
    assert result.better
    assert ranking_on_new_seeds(result.model, UNUSUAL) > ranking_on_new_seeds(starter_model(), UNUSUAL) + 0.05
    assert challenge(result.model, sets, EVIDENCE).figures["held_out_sets"] == 0


def test_guided_answers_promote_a_model_only_with_audits():
    sets = judged_sets(40, UNUSUAL)
    unaudited = challenge(starter_model(), [answered(judged, LOOKALIKES) for judged in sets], EVIDENCE)
    assert not unaudited.better
    assert "audit" in unaudited.reason
    audited = challenge(starter_model(), [answered(judged, LOOKALIKES, {9: 1 / 9}) for judged in sets], EVIDENCE)
    assert audited.model.precision_measured


def test_without_audits_the_starters_bounds_stay_and_precision_is_unmeasured():
    model = train([answered(judged, LOOKALIKES) for judged in judged_sets(12)], EVIDENCE)
    assert model.rankers["text"].policy is starter_model().rankers["text"].policy
    assert not model.precision_measured


@pytest.mark.parametrize("from_scratch", [False, True])
def test_unasked_members_are_not_negatives(from_scratch):
    """The seed's variants are answered in one set in five. Read as noes, the others would outvote them."""
    sets = [answered(judged, range(3 if at % 5 else 1, 10)) for at, judged in enumerate(judged_sets(20))]
    model = train(sets, EVIDENCE, from_scratch=from_scratch)
    assert score_set(model, judged_set(1000).candidates, EVIDENCE).probability[1:3].min() > 0.7
    assert ranking_on_new_seeds(model, USUAL) > 0.99


def test_audits_stand_for_the_unasked_members_without_bias():
    generator, chances = np.random.default_rng(0), np.array([0.4, 0.2, 0.1, 0.1, 0.1, 0.02, 0.02, 0.02, 0.02, 0.02])
    judged = judged_set(0, UNUSUAL)
    drawn = generator.choice(10, 400, p=chances)
    examples = prepare([answered(judged, range(1, 6), {6 + int(at): chances[at]}) for at in drawn], EVIDENCE)
    assert np.mean([example.weights.sum() for example in examples]) == pytest.approx(15, rel=0.01)
    assert np.mean([example.weights @ example.labels for example in examples]) == pytest.approx(5, rel=0.05)


def test_folds_are_balanced_and_keep_sets_with_a_shared_synonym_together():
    sets = judged_sets(19)
    twin = replace(sets[4], candidates=CandidateSet(sets[4].candidates.members, 1), labels={2: True, 9: False})
    fold_of = folds(prepare([*sets, twin], EVIDENCE), 10)
    assert fold_of[4] == fold_of[19]
    assert np.bincount(fold_of).tolist() == [2] * 10
