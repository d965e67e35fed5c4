package org.tiercel.bus;

import java.io.IOException;
import java.util.List;

/** Where records of one kind are sent. */
@FunctionalInterface
public interface Outlet<T> {
    /** Returns once every record is stored, in order. After a failure, any of them may have been. */
    void publish(List<? extends T> records) throws IOException, InterruptedException;
}
