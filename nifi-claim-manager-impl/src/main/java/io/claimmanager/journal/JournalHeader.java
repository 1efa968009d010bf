package io.claimmanager.journal;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import org.apache.nifi.controller.repository.RepositoryRecordSerdeFactory;
import org.apache.nifi.controller.repository.SerializedRepositoryRecord;
import org.apache.nifi.wali.LengthDelimitedJournal;
import org.wali.SerDe;

/** The start of a journal in NiFi's format: which serde wrote it, and that serde's schema. */
final class JournalHeader {

    static final int LONGEST = 64 * 1024;

    private static final int JOURNAL_ENCODING = 1;

    private final String serdeName;
    private final int serdeVersion;
    private final byte[] schema;

    JournalHeader(String serdeName, int serdeVersion, byte[] schema) {
        this.serdeName = serdeName;
        this.serdeVersion = serdeVersion;
        this.schema = schema;
    }

    static JournalHeader read(DataInputStream in) throws IOException {
        if (!in.readUTF().equals(LengthDelimitedJournal.class.getName()) || in.readInt() != JOURNAL_ENCODING) {
            throw new IOException("it does not start as a journal does");
        }
        String serdeName = in.readUTF();
        int serdeVersion = in.readInt();
        byte[] schema = new byte[Math.clamp(in.readInt(), 0, LONGEST)];
        in.readFully(schema);
        return new JournalHeader(serdeName, serdeVersion, schema);
    }

    byte[] toBytes() throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        DataOutputStream out = new DataOutputStream(bytes);
        out.writeUTF(LengthDelimitedJournal.class.getName());
        out.writeInt(JOURNAL_ENCODING);
        out.writeUTF(serdeName);
        out.writeInt(serdeVersion);
        out.writeInt(schema.length);
        out.write(schema);
        return bytes.toByteArray();
    }

    int serdeVersion() {
        return serdeVersion;
    }

    /** Returns the host's serde, ready to read this journal's records. */
    SerDe<SerializedRepositoryRecord> serde(RepositoryRecordSerdeFactory serdes) throws IOException {
        SerDe<SerializedRepositoryRecord> serde = serdes.createSerDe(serdeName);
        if (serdeVersion > serde.getVersion()) {
            throw new IOException("The journal was written by a later NiFi release. Start that release instead.");
        }
        serde.readHeader(new DataInputStream(new ByteArrayInputStream(schema)));
        return serde;
    }
}
