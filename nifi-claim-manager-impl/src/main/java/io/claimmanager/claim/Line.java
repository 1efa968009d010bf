package io.claimmanager.claim;

import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A queue that can be left from any place. A linked hash set could do that too, but its table misses the processor's
 * cache more as it grows, and leaving this touches only the two neighbours. Not thread-safe.
 */
final class Line<T> {

    /** Where one element stands. */
    final class Place {
        private final @Nullable T element;
        private Place before = this;
        private Place after = this;

        private Place(@Nullable T element) {
            this.element = element;
        }

        /** Does nothing the second time. */
        @SuppressWarnings("ReferenceEquality")
        void leave() {
            if (after != this) {
                before.after = after;
                after.before = before;
                before = this;
                after = this;
                size--;
            }
        }
    }

    /** Closes the ring, between the last element and the first. */
    private final Place ends = new Place(null);

    private int size;

    Place add(T element) {
        Place place = new Place(element);
        place.before = ends.before;
        place.after = ends;
        ends.before.after = place;
        ends.before = place;
        size++;
        return place;
    }

    T first() {
        return Objects.requireNonNull(ends.after.element);
    }

    T last() {
        return Objects.requireNonNull(ends.before.element);
    }

    int size() {
        return size;
    }

    boolean isEmpty() {
        return size == 0;
    }
}
