package org.tiercel.spot.ledger;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.tiercel.core.repair.Steering.Refusal;
import org.tiercel.core.spot.BillLine;
import org.tiercel.core.spot.Charge;
import org.tiercel.core.spot.LedgerEntry;
import org.tiercel.core.spot.Spot;

/**
 * Sums the ledger for a period. It gives each second of a server to one entry at most, so neither a repeated record
 * nor a deposed leader's is counted twice.
 */
public final class Bill {
    /** Of an amount. The division by 3600 is the only inexact step, and is made once for each line. */
    static final int PLACES = 10;

    static final int MOST_CHARGES = 2_000_000;
    static final int MOST_LINES = 100_000;

    private static final BigDecimal HOUR = BigDecimal.valueOf(3600);

    /** @param terms shared by all spans of a server that differ only in their times */
    private record Span(long from, long to, Charge terms) {}

    private final Spot.Query query;
    private final Map<Charge, Charge> terms = new HashMap<>();
    private final Map<String, List<Span>> spans = new HashMap<>();
    private int count;

    public Bill(Spot.Query query) {
        this.query = query;
    }

    public void add(LedgerEntry entry) {
        Charge charge = entry.charge();
        long from = Math.max(charge.from().getEpochSecond(), query.from().getEpochSecond());
        long to = Math.min(charge.to().getEpochSecond(), query.to().getEpochSecond());
        if (from >= to
                || count > MOST_CHARGES
                || (query.projectId() != null && !query.projectId().equals(charge.projectId()))) {
            return;
        }
        var span =
                new Span(from, to, terms.computeIfAbsent(charge.between(Instant.EPOCH, Instant.EPOCH), same -> same));
        List<Span> known = spans.computeIfAbsent(charge.serverId(), id -> new ArrayList<>());
        Span last = known.isEmpty() ? null : known.get(known.size() - 1);
        if (last != null
                && last.from() == from
                && last.to() <= to
                && last.terms().equals(span.terms())) {
            known.set(known.size() - 1, span);
        } else {
            known.add(span);
            count++;
        }
    }

    /** By project, server and time. */
    public List<BillLine> lines() throws Refusal {
        if (count > (query.detail() ? MOST_LINES : MOST_CHARGES)) {
            throw new Refusal(
                    Refusal.Why.BAD_INPUT,
                    "the period has more than %d charges. Ask for a shorter one, or for one project"
                            .formatted(query.detail() ? MOST_LINES : MOST_CHARGES));
        }
        var lines = new ArrayList<BillLine>();
        for (List<Span> ofServer : spans.values()) {
            List<Charge> charges = apart(ofServer);
            if (query.detail()) {
                charges.forEach(charge -> lines.add(line(List.of(charge))));
            } else {
                charges.stream()
                        .collect(Collectors.groupingBy(Charge::flavor))
                        .values()
                        .forEach(ofFlavor -> lines.add(line(ofFlavor)));
            }
        }
        lines.sort(Comparator.comparing(BillLine::projectId)
                .thenComparing(BillLine::serverId)
                .thenComparing(BillLine::from));
        return lines;
    }

    /** Where two overlap, the one that began first keeps the seconds. */
    private static List<Charge> apart(List<Span> spans) {
        spans.sort(Comparator.comparingLong(Span::from).thenComparingLong(span -> -span.to()));
        var charges = new ArrayList<Charge>();
        long reached = Long.MIN_VALUE;
        for (Span span : spans) {
            if (span.to() > reached) {
                charges.add(span.terms()
                        .between(
                                Instant.ofEpochSecond(Math.max(reached, span.from())),
                                Instant.ofEpochSecond(span.to())));
                reached = span.to();
            }
        }
        return charges;
    }

    private BillLine line(List<Charge> charges) {
        Charge last = charges.get(charges.size() - 1);
        long seconds = 0;
        long outbid = 0;
        BigDecimal sum = BigDecimal.ZERO;
        for (Charge charge : charges) {
            seconds += charge.seconds();
            outbid += charge.bid().compareTo(charge.price()) < 0 ? charge.seconds() : 0;
            sum = sum.add(charge.rate().multiply(BigDecimal.valueOf(charge.seconds())));
        }
        return new BillLine(
                last.projectId(),
                last.serverId(),
                last.name(),
                last.flavor(),
                charges.get(0).from(),
                last.to(),
                seconds,
                outbid,
                query.detail() ? last.bid() : null,
                query.detail() ? last.price() : null,
                amount(sum));
    }

    /** @param rateSeconds a sum of hourly rates, each times its seconds */
    public static BigDecimal amount(BigDecimal rateSeconds) {
        return rateSeconds.divide(HOUR, PLACES, RoundingMode.HALF_EVEN);
    }
}
