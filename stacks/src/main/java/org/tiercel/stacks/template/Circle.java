package org.tiercel.stacks.template;

import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;

/** Finds a cycle, where each step has a next. */
final class Circle {
    private Circle() {}

    /** It ends with the name that it begins with. */
    static List<String> from(String start, UnaryOperator<String> next) {
        var path = new ArrayList<String>();
        String at = start;
        for (; !path.contains(at); at = next.apply(at)) {
            path.add(at);
        }
        path.add(at);
        return path.subList(path.indexOf(at), path.size());
    }
}
