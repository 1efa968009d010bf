package io.claimmanager.cases;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Packages depend one way. */
class PackagesTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.claimmanager");

    @Test
    void packagesHaveNoCycles() {
        slices().matching("io.(**)").should().beFreeOfCycles().check(PRODUCT);
    }

    @ParameterizedTest
    @CsvSource({"content, flowfile", "flowfile, content"})
    void contentAndFlowFilesDoNotKnowEachOther(String one, String other) {
        noClasses()
                .that()
                .resideInAPackage("io.claimmanager." + one)
                .should()
                .transitivelyDependOnClassesThat()
                .resideInAPackage("io.claimmanager." + other)
                .check(PRODUCT);
    }
}
