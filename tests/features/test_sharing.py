import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from whosehand.features.sharing import dealt


@given(st.lists(st.integers(0, 50), min_size=1, max_size=12), st.integers(0, 200))
def test_a_limit_is_shared_fairly(wanted, total):
    shares = dealt(np.array(wanted), total)
    assert (shares <= wanted).all() and shares.sum() == min(total, sum(wanted))
    assert all(share >= shares.max() - 1 for share in shares[shares < wanted])
