package org.tiercel.stacks;

import com.fasterxml.jackson.databind.node.ObjectNode;
import org.tiercel.core.BadInput;
import org.tiercel.stacks.placement.Seat;
import org.tiercel.stacks.software.UserData;
import org.tiercel.stacks.template.Dialect;
import org.tiercel.stacks.template.Kind;
import org.tiercel.stacks.template.Part;
import org.tiercel.stacks.template.TemplateReader;

/** Writes a revision's hosts and software into the plain template. */
final class HeatTemplate {
    private HeatTemplate() {}

    static String of(TemplateReader.Read read, Revision revision, Passes passes) throws BadInput {
        Dialect dialect = read.dialect();
        for (Part part : revision.template().parts()) {
            if (!part.kind().holdsData()) {
                continue;
            }
            ObjectNode properties = read.plain()
                    .get(dialect.key("resources"))
                    .withObjectProperty(part.name())
                    .withObjectProperty(dialect.key("properties"));
            boolean amazon = part.isAmazons();
            Seat seat = revision.seats().get(part.name());
            if (seat != null) {
                properties.put(
                        amazon ? "AvailabilityZone" : "availability_zone",
                        seat.zone() + (part.kind() == Kind.SERVER ? ":" + seat.host() : ""));
            }
            if (seat != null && part.kind() == Kind.VOLUME) {
                if (amazon) {
                    throw new BadInput(
                            part.where() + ": Heat cannot place an AWS::EC2::Volume. Use OS::Cinder::Volume.");
                }
                properties.put("volume_type", seat.volumeType());
            }
            if (part.kind() == Kind.SERVER && !amazon) {
                properties.put("user_data_format", "RAW").putArray("tags").add(revision.mark(part.name()));
            }
            if (!part.components().isEmpty()) {
                var pass = passes.of(revision, part);
                if (amazon) {
                    properties.set("UserData", dialect.join(UserData.script(part, pass)));
                } else {
                    properties.set("user_data", dialect.join(UserData.multipart(part, pass, piece -> piece)));
                }
            }
        }
        return read.plain().toPrettyString() + "\n";
    }
}
