from datetime import timedelta

import pytest
from django.db import transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from lexicon.models import Membership, User
from lexicon.prepared import LONGEST_LIST, fetch


def memberships(ids, name, since):
    found = Membership.objects.filter(user__in=ids, user__date_joined__gt=since).exclude(user__username=name)
    return found.exclude(role="admin").select_related("user").order_by("pk")


@settings(derandomize=True, deadline=None, max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data())
def test_a_prepared_query_gives_what_the_orm_gives(admin, reviewer, annotator, data):
    some_id = st.sampled_from([admin.pk, reviewer.pk, annotator.pk, 0, -1])
    values = (
        data.draw(st.lists(some_id, max_size=3)) * data.draw(st.sampled_from([1, 1, 1, LONGEST_LIST])),
        data.draw(st.sampled_from(["reviewer", "", "%s'; --"])),
        timezone.now() + timedelta(days=data.draw(st.sampled_from([-1, -1, 1]))),
    )
    prepared, plain = fetch(memberships, *values), memberships(*values)
    assert [(row.pk, row.user.date_joined) for row in prepared] == [(row.pk, row.user.date_joined) for row in plain]


def test_a_query_first_run_in_a_transaction_that_is_rolled_back_still_works(admin):
    def named(name):
        return User.objects.filter(username=name).exclude(email__contains="100%")

    with transaction.atomic():
        assert fetch(named, "admin") == [admin]
        transaction.set_rollback(True)
    assert fetch(named, "admin") == [admin]


def test_the_switch_leaves_every_query_to_the_orm(admin, settings):
    settings.TERMLOOM_PREPARED_QUERIES = False
    assert fetch(lambda pk: User.objects.filter(pk=pk - 1000), admin.pk + 1000) == [admin]


def test_a_query_that_would_freeze_a_variable_is_refused(admin):
    with pytest.raises(TypeError):
        fetch(lambda name: User.objects.filter(username=name, pk=admin.pk), "admin")
    with pytest.raises(TypeError):
        fetch(lambda pk: User.objects.filter(pk=pk + 1000), admin.pk)
