import journal from './meta/_journal.json';
import m0000 from './0000_tables.sql';
import m0001 from './0001_triggers.sql';
import m0002 from './0002_source_index.sql';
import m0003 from './0003_second_format.sql';
import m0004 from './0004_totals.sql';
import m0005 from './0005_untold_mentions.sql';
import m0006 from './0006_omissions.sql';
import m0007 from './0007_glossary.sql';
import m0008 from './0008_backup_version.sql';
import m0009 from './0009_display-names.sql';
import m0010 from './0010_one_record.sql';
import m0011 from './0011_troubles.sql';
import m0012 from './0012_one_record_of_trouble.sql';
import m0013 from './0013_repeats_and_restores.sql';
import m0014 from './0014_erasures.sql';
import m0015 from './0015_glossary_flow.sql';
import m0016 from './0016_source_merges.sql';
import m0017 from './0017_stems_and_dates.sql';
import m0018 from './0018_posts_index.sql';
import m0019 from './0019_entry_faults.sql';
import m0020 from './0020_literature.sql';
import m0021 from './0021_approval_edit.sql';
import m0022 from './0022_living_articles.sql';
import m0023 from './0023_audit_choices.sql';
import m0024 from './0024_extension_records.sql';
import m0025 from './0025_batches.sql';
import m0026 from './0026_suggestions.sql';
import m0027 from './0027_compared_index.sql';
import m0028 from './0028_search_index.sql';
import m0029 from './0029_ask_again_and_templates.sql';
import m0030 from './0030_batches_and_allowances.sql';
import m0031 from './0031_alias_index.sql';

  export default {
    journal,
    migrations: {
      m0000,
m0001,
m0002,
m0003,
m0004,
m0005,
m0006,
m0007,
m0008,
m0009,
m0010,
m0011,
m0012,
m0013,
m0014,
m0015,
m0016,
m0017,
m0018,
m0019,
m0020,
m0021,
m0022,
m0023,
m0024,
m0025,
m0026,
m0027,
m0028,
m0029,
m0030,
m0031
    }
  }
  