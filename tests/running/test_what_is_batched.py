from altheory.driver import footprint
from altheory.experiments.sphere import count_points
from altheory.running.tasks import Measurement


def test_a_measurement_that_can_run_a_users_learner_goes_one_trial_at_a_time():
    """In a batch, a crash would be blamed on its first trial."""
    assert not Measurement(footprint, {}, 0).batches
    assert Measurement(count_points, {}, 0).batches
